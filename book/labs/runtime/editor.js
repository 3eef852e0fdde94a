// The labs' code editor. `rccnrs runtime` bundles this file with what it imports.

import { indentWithTab, redo, undo } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { EditorView, minimalSetup } from "codemirror";

// Classes and not colours, so that tasks.css can follow the page's light or dark theme.
const highlighting = HighlightStyle.define([
  { tag: tags.keyword, class: "keyword" },
  { tag: [tags.string, tags.number, tags.bool, tags.null], class: "literal" },
  { tag: tags.comment, class: "comment" },
]);

export class Editor {
  constructor(parent, onChange, onRun) {
    function run() {
      onRun();
      return true;
    }
    // As in JupyterLab, nothing is completed or closed unasked: a key types itself.
    this.extensions = [
      keymap.of([
        { key: "Mod-Enter", run },
        { key: "Shift-Enter", run },
      ]),
      minimalSetup,
      keymap.of([indentWithTab]),
      lineNumbers(),
      highlightActiveLine(),
      bracketMatching(),
      EditorView.lineWrapping,
      python(),
      indentOnInput(),
      indentUnit.of("    "),
      syntaxHighlighting(highlighting),
      EditorView.contentAttributes.of({ "aria-label": "Your code" }),
      EditorView.updateListener.of(({ docChanged }) => {
        if (docChanged) queueMicrotask(onChange); // It may load other code.
      }),
    ];
    this.view = new EditorView({ parent, extensions: this.extensions });
  }

  get code() {
    return this.view.state.doc.toString();
  }

  // An edit, which can be undone.
  set code(insert) {
    this.view.dispatch({ changes: { from: 0, to: this.code.length, insert } });
  }

  // Code from elsewhere. Undo must not go back past it, to what it has outdated.
  load(doc) {
    if (doc === this.code) return;
    const selection = {
      anchor: Math.min(this.view.state.selection.main.head, doc.length),
    };
    const { extensions } = this;
    this.view.setState(EditorState.create({ doc, selection, extensions }));
  }

  undo() {
    undo(this.view);
  }

  redo() {
    redo(this.view);
  }
}
