/** Places in JSON text, which may be unfinished. */

import { jsonLanguage } from "@codemirror/lang-json";
import type { SyntaxNode } from "@lezer/common";

export interface Span {
  from: number;
  to: number;
}

/** From a container to one of its values. `type` is that of the container, which tells shapes apart. */
export interface Step {
  key: string;
  type?: string;
}

const VALUES = ["Object", "Array", "String", "Number", "True", "False", "Null"];

function valuesIn(node: SyntaxNode): SyntaxNode[] {
  const values = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (VALUES.includes(child.name)) values.push(child);
  }
  return values;
}

export class JsonTree {
  readonly top: SyntaxNode;

  constructor(readonly text: string) {
    this.top = jsonLanguage.parser.parse(text).topNode;
  }

  get root(): SyntaxNode | undefined {
    return valuesIn(this.top)[0];
  }

  get isJob(): boolean {
    return this.at(["scene"]) !== undefined;
  }

  /** What a string or a property's name says. */
  stringOf(node: SyntaxNode | null | undefined): string | undefined {
    if (node?.name !== "String" && node?.name !== "PropertyName") return undefined;
    return JSON.parse(this.text.slice(node.from, node.to));
  }

  /** An object's values by their keys, or a list's by their indices. */
  childrenOf(container: SyntaxNode): Map<string, SyntaxNode> {
    if (container.name === "Array") return new Map(valuesIn(container).map((item, index) => [String(index), item]));
    const entries = container.getChildren("Property").flatMap((property): [string, SyntaxNode][] => {
      const [key, value] = [this.stringOf(property.firstChild), valuesIn(property)[0]];
      return key !== undefined && value ? [[key, value]] : [];
    });
    return new Map(entries);
  }

  at(keys: string[]): SyntaxNode | undefined {
    return keys.reduce((node, key) => node && this.childrenOf(node).get(key), this.root);
  }

  /** The numbers of a list, or none. */
  numbersAt(keys: string[]): number[] {
    const numbers = this.at(keys)?.getChildren("Number") ?? [];
    return numbers.map(({ from, to }) => Number(this.text.slice(from, to))).filter(Number.isFinite);
  }

  typeOf(container: SyntaxNode): string | undefined {
    return this.stringOf(this.childrenOf(container).get("type"));
  }

  stepsTo(value: SyntaxNode): Step[] {
    const property = value.parent?.name === "Property" ? value.parent : undefined;
    const container = (property ?? value).parent;
    if (container?.name !== "Object" && container?.name !== "Array") return [];
    return [
      ...this.stepsTo(container),
      { key: this.stringOf(property?.firstChild) ?? "0", type: this.typeOf(container) },
    ];
  }

  /** What to mark for a JSON Pointer: as much of its path as is there. A value of many lines is marked by its start. */
  spanOf(pointer: string): Span {
    const keys = pointer
      .split("/")
      .slice(1)
      .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
    while (keys.length > 0 && !this.at(keys)) keys.pop();
    const value = this.at(keys) ?? this.top;
    const { from, to } = value.parent?.name === "Property" ? value.parent : value;
    const lineEnd = this.text.indexOf("\n", from);
    return { from, to: lineEnd < 0 ? to : Math.min(to, lineEnd) };
  }
}
