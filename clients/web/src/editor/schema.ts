import type { Step } from "./tree";

/** As much of JSON Schema as api/scene.schema.json uses to say what may be written where. */
export interface Rule {
  $ref?: string;
  $defs?: Record<string, Rule>;
  oneOf?: Rule[];
  type?: string;
  description?: string;
  properties?: Record<string, Rule>;
  additionalProperties?: Rule | boolean;
  items?: Rule;
  enum?: string[];
  const?: unknown;
  default?: unknown;
}

/** The rules for a scene, and for a job, which has a scene under `scene` and patches of it under `runs`. */
export class Schema {
  private readonly job: Rule;

  constructor(
    private readonly scene: Rule,
    { properties = {} }: Rule,
  ) {
    const { runs, scene: inner } = properties;
    this.job = { properties: { ...properties, scene: { ...scene, ...inner }, runs: { ...runs, items: scene } } };
  }

  /** The forms that a rule allows. If `type` is that of some of them, only those. */
  formsOf(rule: Rule, type?: string): Rule[] {
    const named = rule.$ref === undefined ? rule : this.scene.$defs?.[rule.$ref.replace("#/$defs/", "")];
    if (!named) return [];
    const forms = named.oneOf && !named.type ? named.oneOf.flatMap((form) => this.formsOf(form)) : [named];
    const fitting = forms.filter((form) => type !== undefined && form.properties?.type?.const === type);
    return fitting.length > 0 ? fitting : forms;
  }

  rulesAt(steps: Step[], isJob: boolean): Rule[] {
    return steps.reduce(
      (rules, { key, type }) => rules.flatMap((rule) => this.formsOf(rule, type)).flatMap((form) => childOf(form, key)),
      [isJob ? this.job : this.scene],
    );
  }
}

function childOf({ properties = {}, additionalProperties, items }: Rule, key: string): Rule[] {
  const child = Object.hasOwn(properties, key) ? properties[key] : (items ?? additionalProperties);
  return typeof child === "object" ? [child] : [];
}
