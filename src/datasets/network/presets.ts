import { InputError } from "../../errors.js";
import { packageFile } from "../../package.js";

/** The sizes of the datasets in Table 2 of the INVA paper, with a line on each. All are undirected. */
export const NETWORK_PRESETS = {
  d1: "1,000 nodes (2 floats, 2 strings) and 1,020 links (1 float, 1 boolean)",
  d2: "50,000 nodes (2 floats, 2 booleans) and 49,760 links (1 float, 2 strings)",
  d3: "1,000 nodes (2 floats, 2 strings) and 100,055 links (1 float, 1 boolean)",
  d4: "203,769 nodes (1 integer, 3 floats) and 234,355 links",
  d5: "822,942 nodes (1 string, 1 integer, 2 floats) and 1,348,374 links",
  d6: "50,000 nodes (2 floats, 2 booleans) and 5,003,843 links (1 float, 2 strings)",
  d7: "2,146,057 nodes and 5,743,132 links (2 integers)",
  d8: "600,000 nodes (2 floats) and 15,003,456 links (2 floats)",
} as const;

export type PresetName = keyof typeof NETWORK_PRESETS;

export const PRESET_NAMES = Object.keys(NETWORK_PRESETS) as readonly PresetName[];

/** In the paper these are real networks, whose shape a preset does not have. */
export const STAND_INS: readonly PresetName[] = ["d4", "d5", "d7"];

export const DEFAULT_PRESET: PresetName = "d1";

/** The preset of that name, in any letter case. */
export function presetNamed(name: string): PresetName {
  const preset = PRESET_NAMES.find((known) => known === name.toLowerCase());
  if (preset) return preset;
  throw new InputError(`there is no preset "${name}"`, `give one of ${PRESET_NAMES.join(", ")}`);
}

export function presetPath(preset: PresetName): string {
  return packageFile("ontologies", "networks", `${preset}.ttl`);
}
