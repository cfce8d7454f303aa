// Building the page. Strings always become text nodes, never markup.

export const byId = (id) => document.getElementById(id);

export const embedded = (id) => JSON.parse(byId(id).textContent);

/** `element("p.small", {title: "…"}, "text", child)`; the properties are optional. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(node, children.shift());
  node.append(...children.flat().filter(Boolean));
  return node;
}

/** Shows a message in `node`, or hides it when there is none. */
export function tell(node, message = "") {
  node.textContent = message;
  node.hidden = !message;
}

/** Calls `action` on a click, with the button off meanwhile and a failure shown in `problem`. */
export function onPress(button, problem, action) {
  button?.addEventListener("click", async () => {
    button.disabled = true;
    tell(problem);
    try {
      await action();
    } catch (error) {
      tell(problem, error.message);
    }
    button.disabled = false;
    if (document.activeElement === document.body) button.focus(); // it lost that while it was off
  });
}
