// Draw a panel's figures with one copy of plotly.js for the whole page.

const CHART_CONFIG = { displayModeBar: false, typesetMath: false, showTips: false, doubleClick: false };
const SAVING_PIXELS = 16;

function loadPlotly(ask) {
  // The served page has begun this already. In JupyterLab the script comes from the kernel.
  window.refereePlotly ??= ask({ plotly: true }).then(async ({ buffers }) => {
    const url = URL.createObjectURL(new Blob(buffers, { type: "text/javascript" }));
    await new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement("script"), { src: url, onload, onerror }));
    });
    return window.Plotly;
  });
  return window.refereePlotly;
}

// An exported page has its charts as pictures. Only one that could not be made a picture needs plotly.js.
function stillCharts(root, model) {
  const stills = model.get("stills");
  const src = stills["plotly.js"];
  if (src) {
    window.refereePlotly ??= new Promise((resolve) => {
      document.head.append(Object.assign(document.createElement("script"), { src, onload: () => resolve(window.Plotly) }));
    });
    return chartKeeper(root, model, () => window.refereePlotly);
  }
  return () => root.querySelectorAll("[data-chart]").forEach((element) => (element.innerHTML = stills[element.dataset.chart] ?? ""));
}

function chartKeeper(root, model, plotly) {
  const drawn = new Map();
  let due = false;
  const sizes = new ResizeObserver(() => soon());

  async function draw() {
    const Plotly = root.querySelector("[data-chart]") && (await plotly());
    due = false;
    for (const element of drawn.keys()) {
      if (root.contains(element)) continue;
      sizes.unobserve(element);
      drawn.delete(element);
      window.Plotly.purge(element);
    }
    // All are measured first, since measuring after a drawing lays the page out again.
    const boxes = [...(Plotly ? root.querySelectorAll("[data-chart]") : [])].map((each) => [each, each.clientWidth, each.clientHeight]);
    for (const [element, width, height] of boxes) {
      const figure = model.get("charts")[element.dataset.chart];
      if (!drawn.has(element)) {
        sizes.observe(element);
        drawn.set(element, "");
      }
      if (!figure || !width) continue;
      // A legend runs along the top, so the buttons that save the chart get a line of their own.
      const above = figure.layout.showlegend ? SAVING_PIXELS : 0;
      element.style.setProperty("--above", `${above}px`);
      // A copy, since plotly writes into what it is given.
      const wanted = JSON.stringify({ data: figure.data, layout: { ...figure.layout, width, height: height - above }, config: CHART_CONFIG });
      if (drawn.get(element) === wanted) continue;
      drawn.set(element, wanted);
      // Redrawn in place, a legend that has lost a line would be left lying over the plot.
      const [legend, before] = [above && JSON.stringify([width, figure.data.map((each) => each.name)]), element.legend];
      element.legend = legend;
      await Plotly[before && before !== legend ? "newPlot" : "react"](element, JSON.parse(wanted));
      offerSaving(element, () => model.get("charts")[element.dataset.chart]);
      element.dataset.drawn = Number(element.dataset.drawn ?? 0) + 1;
    }
  }

  // After the next paint, so that a chart never holds up the answer to a click.
  function soon() {
    if (due) return;
    due = true;
    requestAnimationFrame(() => (window.requestIdleCallback ? requestIdleCallback(draw, { timeout: 12 }) : setTimeout(draw, 12)));
  }
  return soon;
}
