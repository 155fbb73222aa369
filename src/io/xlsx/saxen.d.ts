// The part of saxen that is used here. The package has no types.
declare module "saxen" {
  type DecodeEntities = (text: string) => string;

  interface Handlers {
    openTag(name: string, getAttributes: () => Record<string, string>, decodeEntities: DecodeEntities): void;
    closeTag(name: string): void;
    text(text: string, decodeEntities: DecodeEntities): void;
    cdata(text: string): void;
  }

  /** Without a handler for errors, it throws them. */
  export class Parser {
    on<Event extends keyof Handlers>(event: Event, handler: Handlers[Event]): void;
    parse(xml: string): void;
  }
}
