// Changing the page under the user's hands without disturbing them.

export function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

/** Makes `old`'s children like `fresh`'s. What stays keeps its focus, typing and scrolling. */
export function morph(old, fresh) {
  let cursor = old.firstChild;
  const passed = new Map(); // taken out, and put back if they have only moved
  const removeUntil = (end) => {
    while (cursor !== end) {
      const gone = cursor;
      cursor = cursor.nextSibling;
      if (gone.dataset?.key) passed.set(keyOf(gone), gone);
      gone.remove();
    }
  };
  for (const wanted of [...fresh.childNodes]) {
    const key = keyOf(wanted);
    let match = cursor;
    // Text never looks ahead, or the space after a new element would sweep away the next one.
    while (key && match && keyOf(match) !== key) match = match.nextSibling;
    if (match?.nodeType === wanted.nodeType) {
      removeUntil(match);
      cursor = match.nextSibling;
    } else {
      match = old.insertBefore(passed.get(key) ?? wanted, cursor);
      passed.delete(key);
    }
    if (match !== wanted) update(match, wanted);
  }
  removeUntil(null);
}

function update(old, fresh) {
  if (!(old instanceof Element)) {
    if (old.data !== fresh.data) old.data = fresh.data;
  } else if (!old.hasAttribute("data-left-alone") && !isSameFragment(old, fresh)) {
    const picks = [old.value, fresh.value];
    copyAttributes(old, fresh);
    morph(old, fresh);
    if (old.localName !== "select") return;
    old.value = picks.find((pick) => [...old.options].some((option) => option.value === pick));
  }
}

const isSameFragment = (old, fresh) => old.dataset.fragment && old.dataset.fragment === fresh.dataset.fragment;

function keyOf(node) {
  if (!(node instanceof Element)) return null;
  const given = node.getAttribute("data-key") ?? node.getAttribute("name") ?? node.getAttribute("id");
  return `${node.localName} ${given ?? node.classList[0]}`;
}

function copyAttributes(old, fresh) {
  for (const { name } of [...old.attributes]) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}
