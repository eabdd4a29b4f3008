
// The gallery. Replies and names are untrusted, so text only ever enters the page as text nodes.
(() => {
  const byId = (id) => document.getElementById(id);
  if (!byId("gallery-data")) return;
  const data = JSON.parse(byId("gallery-data").textContent);

  const MARKS = { right: "✓", wrong: "✗", unparsed: "?", failed: "!" };
  const VERDICTS = { right: "right", wrong: "wrong", unparsed: "commits to no answer", failed: "the request failed" };
  const SHORT_REPLY = 60; // characters; a longer one folds away
  const FILMSTRIP = 8; // thumbnails at a time
  const MOST_SPREAD = 100; // labels in a picture that are moved apart
  const LABEL_GAPS = Array.from({ length: 60 }, (_, i) => [3 + 4 * i, -3 - 4 * i]).flat(); // pixels, nearest first

  let matches = []; // the scenes that pass the filters
  let scene = null;
  let frame = 0;

  function element(tag, className, ...children) {
    const node = document.createElement(tag);
    if (className) node.className = className;
    node.append(...children.filter((child) => child || child === 0));
    return node;
  }

  const address = (path) => `${data.root}/${path.split("/").map(encodeURIComponent).join("/")}`;
  const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
  const percent = (fraction) => `${(100 * fraction).toFixed(3)}%`;

  function repliesTo(question) {
    const model = byId("filter-model").value;
    return question.replies.filter((reply) => !model || reply.model === model);
  }

  function passes(question) {
    const type = byId("filter-type").value;
    const replies = repliesTo(question);
    if (type && question.type !== type) return false;
    if (byId("filter-wrong").checked) return replies.some((reply) => reply.verdict === "wrong" || reply.verdict === "unparsed");
    return !byId("filter-model").value || replies.length > 0;
  }

  const isAboutFrame = (question) => question.image === undefined || question.image === frame;

  function applyFilters() {
    const filtered = byId("filter-type").value || byId("filter-model").value || byId("filter-wrong").checked;
    matches = data.scenes.filter((s) => !filtered || s.questions.some(passes));
    const questions = matches.reduce((sum, s) => sum + s.questions.filter(passes).length, 0);
    byId("matches").textContent = `${counted(questions, "question")} in ${counted(matches.length, "scene")}.`;
    byId("scene").replaceChildren(...matches.map((s) => new Option(s.split ? `${s.name} · ${s.split}` : s.name)));
    byId("viewer").hidden = matches.length === 0;
    byId("no-match").hidden = matches.length > 0;
    showScene(Math.max(matches.indexOf(scene), 0));
  }

  function showScene(index) {
    if (!matches[index]) return;
    if (scene !== matches[index]) frame = 0;
    scene = matches[index];
    byId("scene").selectedIndex = index;
    byId("previous-scene").disabled = index === 0;
    byId("next-scene").disabled = index === matches.length - 1;
    const measured = (key) => scene.images.some((image) => image.sightings.some((s) => s[key]));
    byId("overlays").hidden = !measured("box");
    byId("show-visibility").parentElement.hidden = !measured("pixels");
    byId("stepper").hidden = byId("filmstrip").hidden = scene.images.length < 2;
    byId("frame").max = scene.images.length - 1;
    const passing = scene.questions.filter(passes);
    if (passing.length > 0 && !passing.some(isAboutFrame)) frame = passing[0].image;
    showPictures();
    showQuestions();
  }

  function showFrame(index) {
    if (!scene?.images[index]) return;
    frame = index;
    showPictures();
    if (scene.questions.some((question) => question.image !== undefined)) showQuestions();
  }

  function showPictures() {
    const image = scene.images[frame];
    const map = scene.map && { path: scene.map, caption: "The walk from above", sightings: [] };
    const shown = [image, scene.twin, map].filter(Boolean);
    const holder = byId("pictures");
    while (holder.children.length > shown.length) holder.lastChild.remove();
    shown.forEach((picture, i) => fillPanel(holder.children[i] ?? holder.appendChild(newPanel()), picture));

    byId("frame").value = frame;
    byId("frame-number").textContent = `${frame + 1} of ${scene.images.length}`;
    byId("previous-frame").disabled = frame === 0;
    byId("next-frame").disabled = frame === scene.images.length - 1;
    spreadLabels();
    showFilmstrip();
    showSightings(image?.sightings ?? []);
  }

  // Panels are reused, so that the old picture stays up until the next has loaded.
  function newPanel() {
    const img = element("img");
    const link = element("a", "picture", img, element("span", "missing"), element("span", "marks"));
    const panel = element("figure", "", link, element("figcaption", "caption"));
    img.addEventListener("error", () => link.classList.add("absent"));
    img.addEventListener("load", () => {
      link.classList.remove("absent");
      panel.style.setProperty("--aspect", img.naturalWidth / img.naturalHeight);
    });
    link.target = "_blank";
    link.title = "Open at full size";
    return panel;
  }

  function fillPanel(panel, picture) {
    const img = panel.querySelector("img");
    const source = address(picture.path);
    if (picture.width) panel.style.setProperty("--aspect", picture.width / picture.height);
    if (img.getAttribute("src") !== source) img.src = panel.firstChild.href = source;
    img.alt = picture.path;
    panel.querySelector(".missing").textContent = `${picture.path} is missing. “sightline render” draws it.`;
    panel.querySelector(".marks").replaceChildren(...picture.sightings.filter((s) => s.box).map((s) => box(s, picture)));
    panel.lastChild.textContent = picture.caption || picture.path;
  }

  function visibilityOf(sighting) {
    if (!sighting.pixels) return sighting.share ? `${sighting.share}% of the picture` : "";
    const parts = [`${sighting.pixels.toLocaleString("en")} px`];
    if (sighting.occlusion >= 0.005) parts.push(`${Math.round(100 * sighting.occlusion)}% hidden`);
    if (sighting.truncated) parts.push("cut off");
    if (sighting.sliver) parts.push("sliver");
    return parts.join(", ");
  }

  function box(sighting, picture) {
    const [x0, y0, x1, y1] = sighting.box; // inclusive
    const label = element("span", "labels", element("span", "name", scene.objects[sighting.object]), element("span", "visibility", visibilityOf(sighting)));
    const node = element("span", "box", label);
    node.dataset.object = sighting.object;
    node.classList.toggle("sliver", Boolean(sighting.sliver));
    node.classList.toggle("at-right", x0 > 0.75 * picture.width);
    Object.assign(node.style, {
      left: percent(x0 / picture.width),
      top: percent(y0 / picture.height),
      width: percent((x1 + 1 - x0) / picture.width),
      height: percent((y1 + 1 - y0) / picture.height),
    });
    return node;
  }

  // Moves each label up or down, on a leader line, to the nearest place where it covers nothing.
  function spreadLabels() {
    for (const picture of document.querySelectorAll("#pictures .picture")) {
      const frameRect = picture.getBoundingClientRect();
      const boxes = [...picture.querySelectorAll(".box")].slice(0, MOST_SPREAD);
      const rects = boxes.map((node) => [node.getBoundingClientRect(), node.firstChild.getBoundingClientRect()]);
      const taken = rects.map(([rect]) => rect);
      boxes.forEach((node, i) => {
        const [own, { left, right, height }] = rects[i];
        const at = (gap) => {
          const top = gap > 0 ? own.top - gap - height : own.bottom - gap; // a negative gap is below
          return { left, right, top, bottom: top + height };
        };
        const isFree = (r) => r.top >= frameRect.top && r.bottom <= frameRect.bottom &&
          !taken.some((t) => r.left < t.right && t.left < r.right && r.top < t.bottom + 1 && t.top < r.bottom + 1);
        const free = height > 0 ? LABEL_GAPS.find((g) => isFree(at(g))) : undefined;
        const gap = free ?? LABEL_GAPS[0];
        taken.push(at(gap));
        node.classList.toggle("below", gap < 0);
        node.classList.toggle("inside", free === undefined && own.top - frameRect.top < 30);
        node.style.setProperty("--gap", `${Math.abs(gap)}px`);
      });
    }
  }

  function showFilmstrip() {
    const first = frame - (frame % FILMSTRIP);
    const strip = byId("filmstrip");
    const page = `${scene.name}/${first}`;
    if (strip.dataset.page !== page && !strip.hidden) {
      strip.dataset.page = page;
      strip.replaceChildren(...scene.images.slice(first, first + FILMSTRIP).map((image, i) => thumbnail(image, first + i)));
    }
    [...strip.children].forEach((button, i) => button.setAttribute("aria-current", first + i === frame));
  }

  function thumbnail(image, index) {
    const img = Object.assign(element("img"), { src: address(image.path), alt: `${index + 1}` });
    const button = element("button", "", img);
    img.addEventListener("error", () => button.replaceChildren(img.alt));
    button.addEventListener("click", () => showFrame(index));
    return button;
  }

  // Pointing at an object's name picks it out in the picture.
  function showSightings(sightings) {
    const chips = sightings.map((sighting) => {
      const chip = element("span", sighting.sliver ? "tag sliver" : "tag", scene.objects[sighting.object]);
      chip.title = visibilityOf(sighting);
      const point = (on) => () => {
        for (const node of document.querySelectorAll(`.box[data-object="${sighting.object}"]`)) node.classList.toggle("pointed", on);
      };
      chip.addEventListener("pointerenter", point(true));
      chip.addEventListener("pointerleave", point(false));
      return chip;
    });
    byId("sightings").replaceChildren(...(chips.length > 0 ? [element("span", "caption", "In view"), ...chips] : []));
  }

  function showQuestions() {
    const items = scene.questions.filter((question) => passes(question) && isAboutFrame(question)).map(questionItem);
    byId("questions").replaceChildren(...(items.length > 0 ? items : [element("li", "caption", "No question to show for this picture.")]));
    byId("questions").scrollTop = 0;
  }

  function questionItem(question) {
    const letter = (i) => `${String.fromCharCode(97 + i)})`;
    const options = question.options?.map((text, i) => element("li", letter(i) === question.truth ? "true" : "", `${letter(i)} ${text}`));
    const truths = element("span", "truths", element("span", "tag truth", question.truth), question.masked && element("span", "tag", `twin: ${question.masked}`));
    const item = element("li", "question",
      element("small", "type", question.type),
      element("p", "", element("span", "text", question.text), truths),
      options && element("ul", "options", ...options),
      ...repliesTo(question).map(replyItem));
    item.dataset.type = question.type;
    return item;
  }

  function replyItem(reply) {
    const mark = element("span", `mark ${reply.verdict}`, MARKS[reply.verdict]);
    mark.title = VERDICTS[reply.verdict];
    const model = element("span", "model", reply.masked ? `${reply.model} on the twin` : reply.model);
    if (reply.text.length <= SHORT_REPLY && !reply.text.includes("\n")) {
      return element("div", "reply", mark, model, element("span", "said", reply.text || "(empty)"));
    }
    const summary = element("summary", "reply", mark, model, element("span", "gist", reply.answer || VERDICTS[reply.verdict]));
    return element("details", "", summary, element("pre", "said", reply.text));
  }

  const types = new Set(data.scenes.flatMap((s) => s.questions.map((question) => question.type)));
  byId("filter-type").append(...[...types].sort().map((type) => new Option(type, type)));
  byId("filter-model").append(...data.models.map((model) => new Option(model, model)));
  for (const name of ["type", "model", "wrong"]) byId(`filter-${name}`).addEventListener("change", applyFilters);
  for (const name of ["boxes", "names", "visibility"]) {
    const toggle = byId(`show-${name}`);
    toggle.addEventListener("change", () => {
      byId("pictures").classList.toggle(`with-${name}`, toggle.checked);
      spreadLabels();
    });
  }
  window.addEventListener("resize", spreadLabels);

  const stepScene = (by) => showScene(matches.indexOf(scene) + by);
  const keys = { ArrowLeft: () => showFrame(frame - 1), ArrowRight: () => showFrame(frame + 1), p: () => stepScene(-1), n: () => stepScene(1) };
  byId("previous-frame").addEventListener("click", keys.ArrowLeft);
  byId("next-frame").addEventListener("click", keys.ArrowRight);
  byId("previous-scene").addEventListener("click", keys.p);
  byId("next-scene").addEventListener("click", keys.n);
  byId("scene").addEventListener("change", (event) => showScene(event.target.selectedIndex));
  byId("frame").addEventListener("input", (event) => showFrame(event.target.valueAsNumber));
  document.addEventListener("keydown", (event) => {
    const usesKeys = event.target.matches?.("select, input[type=range], .scroll");
    if (!usesKeys && !event.altKey && !event.ctrlKey && !event.metaKey) keys[event.key]?.();
  });
  // Browsers restore form controls on reload, after scripts have run.
  window.addEventListener("pageshow", () => {
    for (const control of document.querySelectorAll("#gallery [id^=filter-], #overlays input, .per-model select")) control.dispatchEvent(new Event("change"));
  });
  applyFilters();
})();
