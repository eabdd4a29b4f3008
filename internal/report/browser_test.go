//go:build integration

package report

import (
	"strings"
	"testing"
)

const (
	picturesLoaded = `$$("#pictures img").every(img => img.complete && img.naturalWidth > 0)`
	shownPicture   = `$("#pictures img").getAttribute("src")`
	shownTypes     = `[...new Set($$(".question").map(q => q.dataset.type))]`
	shownModels    = `[...new Set($$(".reply .model").map(m => m.textContent))]`
)

func TestThePageInChromium(t *testing.T) {
	b := openBrowser(t)

	walks := fixture(t, "trajectory")
	addModel(t, walks, "<i>hostile</i>", func(_, _ string) string { return markup })
	addModel(t, walks, "careful", func(file, truth string) string {
		if file == "0002-run/number_questions.csv" {
			return "99"
		}
		return truth
	})
	out, _ := build(t, Options{Gallery: 10}, walks)
	b.open(out)
	checkStepper(b)
	checkOverlays(b)
	checkMarkupStaysText(b)
	checkFilters(b)
	b.choose("#counting .per-model select", "careful")
	b.want(`$$("#counting figure[data-model]:not([hidden])").map(f => f.dataset.model)`, "careful")

	out, _ = build(t, Options{Gallery: 10}, fixture(t, "shapes"))
	b.open(out)
	b.waitFor(picturesLoaded)
	b.want(`$$("#pictures img").map(img => img.alt)`, "images/image_00000.png,masked/images/image_00000_masked.png")

	out, _ = build(t, Options{Gallery: 10}, fixture(t, "tabletop"))
	b.open(out)
	before := b.value(`$("#questions").textContent`)
	b.click("#next-frame")
	b.want(shownPicture, "../images/scene_00000_view_1.png")
	if b.value(`$("#questions").textContent`) == before {
		t.Error("the second view shows the first one's questions")
	}
	b.call("Emulation.setDeviceMetricsOverride", params{"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": false}, nil)
	b.want(`document.documentElement.scrollWidth <= innerWidth`, true)

	if len(b.complaints) > 0 {
		t.Errorf("the browser complained:\n%s", strings.Join(b.complaints, "\n"))
	}
	b.value(`console.error("heard")`)
	if len(b.complaints) == 0 {
		t.Error("a console error would have gone unheard")
	}
}

func checkStepper(b *browser) {
	b.waitFor(picturesLoaded)
	b.want(shownPicture, "../0001-run/images/image_0000_init.png")
	b.want(`$("#previous-frame").disabled`, true)
	b.click("#next-frame")
	b.want(shownPicture, "../0001-run/images/image_0001_rotate_right_15.png")
	b.press("ArrowRight")
	b.want(`$("#frame-number").textContent`, "3 of 4")
	b.click("#filmstrip button:last-child")
	b.press("ArrowRight")
	b.want(`$("#frame-number").textContent`, "4 of 4")
	b.press("n")
	b.want(shownPicture, "../0002-run/images/image_0000_init.png")
	b.click("#previous-scene")
	b.waitFor(picturesLoaded)
}

func checkOverlays(b *browser) {
	const names = `$$(".box .name").filter(name => name.checkVisibility()).length`
	b.want(names, 0)
	b.click("#show-names")
	b.want(names+` === $$("#sightings .tag").length && `+names+` > 0`, true)
	b.want(`getComputedStyle($(".box")).boxShadow`, "none")
	b.click("#show-boxes")
	b.want(`getComputedStyle($(".box")).boxShadow !== "none"`, true)
	b.click("#show-visibility")
	b.want(`/^[\d,]+ px/.test($(".box .visibility").innerText) && $(".box .visibility").checkVisibility()`, true)
}

func checkMarkupStaysText(b *browser) {
	b.click(".question summary")
	b.want(`$(".question pre").innerText`, markup)
	b.want(`$(".question .model").innerText`, "<i>hostile</i>")
	b.want(`$$("#questions img, #questions script, #questions i, img[src=x]").length`, 0)
	b.want(`window.ran`, "undefined")
}

func checkFilters(b *browser) {
	b.choose("#filter-type", "left_right")
	b.want(shownTypes, "left_right")
	b.want(shownModels, "<i>hostile</i>,careful")
	b.choose("#filter-model", "careful")
	b.want(shownModels, "careful")
	b.click("#filter-wrong")
	b.want(`[$("#viewer").checkVisibility(), $("#no-match").checkVisibility()]`, "false,true")
	b.choose("#filter-type", "")
	b.want(shownTypes, "number")
	b.want(`$("#matches").textContent`, "5 questions in 1 scene.")
	b.want(shownPicture, "../0002-run/images/image_0000_init.png")
}
