// The topic map: a paper's name under the pointer, and a dragged box to choose a region.

// In the map's own units, of which it is 1,000 wide.
const REACH = 9;

function watchMap(root, send) {
  const svg = root.querySelector(".map svg");
  if (!svg || svg.onpointerdown) return;
  const box = svg.querySelector("rect");
  const tip = root.querySelector(".tip");
  const dots = JSON.parse(root.querySelector(".map script").textContent);
  let anchor = null;
  const hues = getComputedStyle(root).getPropertyValue("--st-chart-categorical-colors").split(",");
  hues.forEach((hue, index) => root.style.setProperty(`--hue-${index}`, hue));

  const locate = (event) =>
    new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  const region = (a, b) => [
    Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(a.x, b.x), Math.max(a.y, b.y),
  ];
  const nearest = (point) => {
    const distance = ([x, y]) => Math.hypot(x - point.x, y - point.y);
    const dot = dots.reduce((best, each) => (distance(each) < distance(best) ? each : best));
    return distance(dot) <= REACH ? dot : null;
  };

  svg.onpointerdown = (event) => {
    anchor = locate(event);
    tip.hidden = true;
    svg.setPointerCapture(event.pointerId);
  };
  svg.onpointermove = (event) => {
    const point = locate(event);
    if (anchor) {
      const [x, y, right, bottom] = region(anchor, point);
      const size = { x, y, width: right - x, height: bottom - y };
      for (const [name, value] of Object.entries(size)) box.setAttribute(name, value);
      return;
    }
    const dot = nearest(point);
    tip.hidden = !dot;
    if (!dot) return;
    tip.textContent = dot[2];
    tip.style.left = `${event.offsetX}px`;
    tip.style.top = `${event.offsetY + 14}px`;
    tip.style.translate = event.offsetX > svg.clientWidth / 2 ? "-100% 0" : "0 0";
  };
  svg.onpointerleave = () => (tip.hidden = true);
  svg.onpointerup = (event) => {
    if (!anchor) return;
    const point = locate(event);
    const dragged = Math.hypot(point.x - anchor.x, point.y - anchor.y) > REACH;
    const dot = nearest(point);
    if (dragged) send("region", JSON.stringify(region(anchor, point)));
    else send("region", dot ? JSON.stringify([dot[0], dot[1], dot[0], dot[1]]) : "");
    anchor = null;
  };
}
