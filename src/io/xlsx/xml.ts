// Walks the XML of a workbook's parts without building a tree. Names come without their namespace prefixes.
import { Parser } from "saxen";

/** An element's attributes. Call it only while its tag is being opened. */
export type GetAttributes = () => Record<string, string | undefined>;

/** What to do at each tag. */
export interface XmlVisitor {
  open?(name: string, getAttributes: GetAttributes): void;
  /** `text` is what stands between this tag and the one before it: all the text of an element that has no children. */
  close?(name: string, text: string): void;
}

/** Visits the tags of a part in order. Throws if it is not well formed. */
export function walkXml(bytes: Uint8Array, visitor: XmlVisitor): void {
  const parser = new Parser();
  let text = "";
  let depth = 0;
  parser.on("openTag", (name, getAttributes, decodeEntities) => {
    depth++;
    text = "";
    visitor.open?.(localName(name), () => {
      const given = getAttributes();
      const attributes: Record<string, string> = {};
      for (const key in given) attributes[localName(key)] = decodeText(given[key], decodeEntities);
      return attributes;
    });
  });
  parser.on("text", (part, decodeEntities) => {
    text += decodeText(part, decodeEntities);
  });
  parser.on("cdata", (part) => {
    text += part;
  });
  parser.on("closeTag", (name) => {
    depth--;
    visitor.close?.(localName(name), text);
    text = "";
  });
  parser.parse(new TextDecoder().decode(bytes));
  if (depth !== 0) throw new Error("a part has no end");
}

/** Whether an attribute is true, which XML Schema spells in two ways. */
export function isTrue(attribute: string | undefined): boolean {
  return attribute === "1" || attribute === "true";
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

/** Saxen keeps only 16 bits of a character reference, which garbles an emoji, so those above are decoded first. */
function decodeText(text: string, decodeEntities: (text: string) => string): string {
  if (!text.includes("&")) return text;
  const withWideCharacters = text.replace(/&#(\d+|x[\da-f]+);/gi, (reference, digits: string) => {
    const codePoint = Number(`0${digits}`);
    return codePoint > 0xffff ? String.fromCodePoint(codePoint) : reference;
  });
  return decodeEntities(withWideCharacters);
}
