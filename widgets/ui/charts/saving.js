// Every chart saves as a picture that can stand alone: on a plain ground, with its caption.

const SAVED_WIDTH = 960;

function laidOver(base, changes) {
  const isTable = (value) => value?.constructor === Object;
  const pairs = Object.entries(changes).map(([key, value]) => [key, isTable(value) && isTable(base[key]) ? laidOver(base[key], value) : value]);
  return { ...base, ...Object.fromEntries(pairs) };
}

async function saveChart(element, figure, format) {
  // A figure from a notebook has no caption of ours, and brings its own titles.
  const { name = element.ariaLabel, alone = { paper_bgcolor: "#ffffff" }, taller = 0 } = figure.layout.meta ?? {};
  const { data, layout } = structuredClone(figure);
  const size = { width: Math.max(SAVED_WIDTH, element.clientWidth), height: element.clientHeight + taller };
  const picture = { data, layout: laidOver(layout, structuredClone(alone)), config: CHART_CONFIG };
  const href = await window.Plotly.toImage(picture, { format, ...size, scale: format === "png" ? 2 : 1 });
  const download = `${name.replace(/&#?\w+;/g, " ").replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 80).toLowerCase()}.${format}`;
  Object.assign(document.createElement("a"), { href, download }).click();
}

function offerSaving(element, figure) {
  if (element.querySelector(".save-chart")) return;
  const bar = Object.assign(document.createElement("span"), { className: "save-chart" });
  for (const format of ["PNG", "SVG"]) {
    const label = `Save as ${format}`;
    const onclick = () => saveChart(element, figure(), format.toLowerCase());
    bar.append(Object.assign(document.createElement("button"), { type: "button", textContent: format, title: label, ariaLabel: label, onclick }));
  }
  element.append(bar);
}
