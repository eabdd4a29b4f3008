//go:build integration

package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// patience is how long one answer may take, on a machine that may be busy.
const patience = 2 * time.Minute

// A browser is a tab of headless Chromium, driven by the DevTools protocol over a pair of pipes.
type browser struct {
	t       *testing.T
	in, out *os.File
	replies *bufio.Reader
	lastID  int
	session string
	// complaints collects console messages, uncaught exceptions and requests for anything but files.
	complaints []string
}

func openBrowser(t *testing.T) *browser {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatalf("%v; install Chromium (Debian: chromium)", err)
	}
	profile, err := os.MkdirTemp("", "sightline-chromium")
	check(t, err)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--remote-debugging-pipe", "--window-size=1400,1000", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it
	}
	b := &browser{t: t}
	theirIn, ourOut, err := os.Pipe()
	check(t, err)
	ourIn, theirOut, err := os.Pipe()
	check(t, err)
	b.in, b.out, b.replies = ourIn, ourOut, bufio.NewReader(ourIn)
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.ExtraFiles, cmd.Cancel, cmd.WaitDelay = []*os.File{theirIn, theirOut}, ourOut.Close, patience // it quits when the pipe closes
	check(t, cmd.Start())
	check(t, theirIn.Close())
	check(t, theirOut.Close())
	t.Cleanup(func() {
		_ = cmd.Wait()
		_ = ourIn.Close()
		_ = os.RemoveAll(profile) // not t.TempDir, which fails if a helper process is still writing
	})

	var tab struct{ TargetID, SessionID string }
	b.call("Target.createTarget", params{"url": "about:blank"}, &tab)
	b.call("Target.attachToTarget", params{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.session = tab.SessionID
	for _, domain := range []string{"Runtime", "Log", "Network"} {
		b.call(domain+".enable", params{}, nil)
	}
	return b
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type params map[string]any

func (b *browser) call(method string, arguments params, result any) {
	b.t.Helper()
	b.lastID++
	request := params{"id": b.lastID, "method": method, "params": arguments}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	data, err := json.Marshal(request)
	check(b.t, err)
	_, err = b.out.Write(append(data, 0))
	check(b.t, err)
	check(b.t, b.in.SetReadDeadline(time.Now().Add(patience)))
	for {
		line, err := b.replies.ReadBytes(0)
		check(b.t, err)
		var message struct {
			ID            int
			Method        string
			Params        struct{ Request struct{ URL string } }
			Result, Error json.RawMessage
		}
		check(b.t, json.Unmarshal(line[:len(line)-1], &message))
		switch address := message.Params.Request.URL; {
		case message.Error != nil:
			b.t.Fatalf("%s: %s", method, message.Error)
		case message.ID == b.lastID:
			if result != nil {
				check(b.t, json.Unmarshal(message.Result, result))
			}
			return
		case message.Method == "Runtime.consoleAPICalled", message.Method == "Runtime.exceptionThrown", message.Method == "Log.entryAdded",
			address != "" && !strings.HasPrefix(address, "file:") && !strings.HasPrefix(address, "data:"):
			b.complaints = append(b.complaints, string(line))
		}
	}
}

// value returns the result of a JavaScript expression as text. $ and $$ select elements.
func (b *browser) value(expression string) string {
	b.t.Helper()
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	b.call("Runtime.evaluate", params{"expression": "String(" + expression + ")", "includeCommandLineAPI": true}, &reply)
	if reply.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

func (b *browser) want(expression string, want any) {
	b.t.Helper()
	if got := b.value(expression); got != fmt.Sprint(want) {
		b.t.Errorf("%s is %q, want %q", expression, got, fmt.Sprint(want))
	}
}

func (b *browser) waitFor(condition string) {
	b.t.Helper()
	for start := time.Now(); b.value(condition) != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > patience {
			b.t.Fatalf("%s never came true", condition)
		}
	}
}

func (b *browser) open(folder string) {
	b.t.Helper()
	b.call("Page.navigate", params{"url": "file:///" + link("/", filepath.Join(folder, "index.html"))}, nil)
	b.waitFor(`document.readyState === "complete" && location.protocol === "file:"`)
}

// click presses the mouse on the middle of an element, so that a covered or hidden one gets nothing.
func (b *browser) click(selector string) {
	b.t.Helper()
	var x, y float64
	_, err := fmt.Sscan(b.value(fmt.Sprintf(
		`(e => { e.scrollIntoView({block: "center"}); const r = e.getBoundingClientRect(); return (r.x + r.width / 2) + " " + (r.y + r.height / 2) })($(%q))`, selector)), &x, &y)
	check(b.t, err)
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", params{"type": event, "x": x, "y": y, "button": "left", "clickCount": 1}, nil)
	}
}

func (b *browser) press(key string) {
	b.t.Helper()
	for _, event := range []string{"keyDown", "keyUp"} {
		b.call("Input.dispatchKeyEvent", params{"type": event, "key": key}, nil)
	}
}

func (b *browser) choose(selector, value string) {
	b.t.Helper()
	b.want(fmt.Sprintf(`(e => { e.value = %q; e.dispatchEvent(new Event("change")); return e.value })($(%q))`, value, selector), value)
}
