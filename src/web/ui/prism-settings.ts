/** Prism reads this as it loads; otherwise it would rewrite the document's code elements by itself. */
Object.assign(globalThis, { Prism: { manual: true } });
