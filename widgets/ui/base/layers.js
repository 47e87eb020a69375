// Fill in the large parts of a panel that seldom change: its layers, and the pictures in them.

function layerKeeper(root, model, ask, exported) {
  // Pictures are known by their content, so every panel of the page shares them.
  const pictures = (page.pictures ??= new Map());

  function fetchPicture(id) {
    const asked = ask({ picture: id }).then(({ buffers }) => {
      if (buffers?.[0]?.byteLength) return URL.createObjectURL(new Blob([buffers[0]]));
      pictures.delete(id);
    });
    return pictures.set(id, asked).get(id);
  }

  return function drawLayers() {
    for (const holder of root.querySelectorAll("[data-layer]")) {
      const key = holder.dataset.layer;
      const markup = model.get("layers")[key];
      if (holder.shows === key || markup === undefined) continue;
      holder.shows = key;
      // A picture that is already on show is not decoded again.
      const shown = new Map([...holder.querySelectorAll("[data-picture][href]")].map((each) => [each.dataset.picture, each]));
      // Ids get a prefix of their own, since a pattern in a hidden tab's copy of this layer would paint nothing.
      holder.innerHTML = markup.replaceAll(`${key}-`, `${key}-${++page.calls}-`);
      for (const image of holder.querySelectorAll("[data-picture]")) {
        const id = image.dataset.picture;
        if (exported) image.setAttribute("href", model.get("stills")[id] ?? "");
        else if (shown.has(id)) image.setAttribute("href", shown.get(id).getAttribute("href"));
        else (pictures.get(id) ?? fetchPicture(id)).then((url) => url && image.setAttribute("href", url));
      }
    }
  };
}
