import { isUserError, UserError } from "./errors";

/** How one query parameter is read and written. `parse` gets every occurrence, and throws a `UserError`. */
export interface Param<T> {
  parse(texts: string[]): T;
  print(value: T): string[];
  /** Its JSON Schema, for the OpenAPI description. */
  schema: object;
}

export interface Parameter {
  name: string;
  schema: object;
}

export const choice = (name: string, options: readonly string[]): Parameter => ({ name, schema: { enum: options } });

export function refuse(message: string): never {
  throw new UserError("invalid", message);
}

export function single<T>(
  parse: (text: string) => T,
  print: (value: T) => string,
  schema: object = { type: "string" },
): Param<T> {
  return {
    schema,
    parse: ([text = "", ...others]) =>
      others.every((other) => other === text) ? parse(text) : refuse("it is given twice, with different values"),
    print: (value) => [print(value)],
  };
}

function pick<T extends string | number>(options: readonly T[], text: string): T {
  return options.find((option) => String(option) === text) ?? refuse(`"${text}" is not one of ${options.join(", ")}`);
}

export function oneOf<T extends string | number>(options: readonly T[]): Param<T> {
  return single((text) => pick(options, text), String, { enum: options });
}

/** Repeated, or joined by commas. */
export const splitList = (texts: string[]) => [...new Set(texts.flatMap((text) => text.split(",")).filter(Boolean))];

export function someOf<T extends string>(options: readonly T[]): Param<T[]> {
  return {
    schema: { type: "array", items: { enum: options } },
    parse: (texts) => splitList(texts).map((text) => pick(options, text)),
    print: (values) => [values.join(",")],
  };
}

export function wholeNumber(min: number, max: number): Param<number> {
  return single(
    (text) => {
      const value = Number(text);
      const fits = /^\d+$/.test(text) && value >= min && value <= max;
      return fits ? value : refuse(`"${text}" is not a whole number from ${min} to ${max}`);
    },
    String,
    { type: "integer", minimum: min, maximum: max },
  );
}

/** Above 0 and up to 100, as in `90`, `99.5` or `90%`. */
export const percentage: Param<number> = single(
  (text) => {
    const value = Number(/^(\d+(?:\.\d{1,4})?)%?$/.exec(text)?.[1]);
    return value > 0 && value <= 100 ? value : refuse(`"${text}" is not a percentage above 0 and up to 100`);
  },
  String,
  { type: "number", minimum: 0.0001, maximum: 100 },
);

export const anyString: Param<string> = single(String, String);

/** A name as stored, which never holds a control character. */
export function checkName(text: string): string {
  return /[\0-\x1f]/.test(text) ? refuse("a value holds a control character") : text;
}

export const names: Param<string[]> = {
  parse: (texts) => [...new Set(texts.map(checkName))],
  print: (texts) => texts,
  schema: { type: "array", items: { type: "string" } },
};

export function optional<T>(param: Param<T>): Param<T | null> {
  return {
    parse: (texts) => param.parse(texts),
    print: (value) => (value === null ? [] : param.print(value)),
    schema: param.schema,
  };
}

/** Percent-encodes a value, keeping the punctuation that is safe in a query and in a Markdown link. */
export function encodeValue(text: string): string {
  return encodeURIComponent(text.toWellFormed())
    .replace(/%(2C|3A|2F)/g, (escape) => decodeURIComponent(escape))
    .replace(/[()'*!]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** A sentence for each parameter that is not among `names`, for a page that takes no view. Tracking tags are let be. */
export function unknownParams(query: URLSearchParams, names: readonly string[], subject: string): string[] {
  return [...new Set(query.keys())]
    .filter((given) => !given.startsWith("utm_") && !names.includes(given))
    .map((given) => `"${given}" is not a parameter of ${subject}.`);
}

/** The parameters that one page has beyond the view's, each with how it is read and its default. */
export function ownParams<T extends object>(schema: { [K in keyof T]: [Param<T[K]>, NoInfer<T[K]>] }) {
  const isName = (name: string): name is keyof T & string => Object.hasOwn(schema, name);

  /** A parameter that cannot be read takes its default, and is named in `problems`. */
  function read<K extends keyof T & string>(query: URLSearchParams, name: K, problems: string[] = []): T[K] {
    const [param, fallback] = schema[name];
    try {
      return query.has(name) ? param.parse(query.getAll(name)) : fallback;
    } catch (error) {
      if (!isUserError(error)) throw error;
      problems.push(`Cannot use "${name}": ${error.message}.`);
      return fallback;
    }
  }

  /** For scripts, which would not see a notice. */
  function demand<K extends keyof T & string>(query: URLSearchParams, name: K): T[K] {
    const problems: string[] = [];
    const value = read(query, name, problems);
    if (problems.length > 0) throw new UserError("invalid", problems.join(" "));
    return value;
  }

  const names = Object.keys(schema).filter(isName);
  const parameters = names.map((name) => ({ name, schema: schema[name][0].schema }));
  return { names, parameters, read, require: demand };
}
