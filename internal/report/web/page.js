"use strict";

// Where each model has figures of its own, show the chosen model's.
for (const group of document.querySelectorAll(".per-model")) {
  const choice = group.querySelector("select");
  const show = () => {
    for (const figure of group.querySelectorAll("figure")) {
      figure.hidden = figure.dataset.model !== choice.value;
    }
  };
  choice.addEventListener("change", show);
  show();
}
