"use strict";

// Where each model has figures of its own, show the chosen model's.
for (const choice of document.querySelectorAll(".per-model select")) {
  const show = () => {
    for (const figure of choice.closest("section").querySelectorAll("figure[data-model]")) {
      figure.hidden = figure.dataset.model !== choice.value;
    }
  };
  choice.addEventListener("change", show);
  show();
}
