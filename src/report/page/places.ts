import { type Action, type Place, report } from "./data";

/** What the listing marks for a place: its cell, or else its line. */
export function spotOf({ file, line, cell }: Place): string {
  return cell || lineSpot(file, line);
}

export function lineSpot(file: string, line: number): string {
  return `${file}:${line}`;
}

export function shortName({ file, line, cell }: Place): string {
  return cell || `${file.slice(file.lastIndexOf("/") + 1)}${line > 0 ? `:${line}` : ""}`;
}

/** Where the actor is, and then where those are that join in. */
export function placesOf(action: Action): Place[] {
  const joined = action.moves
    .slice(1)
    .flatMap((move) => report.diagrams[move.diagram]?.arrows[move.arrow]?.place ?? []);
  return [action.place, ...joined, ...action.otherPlaces];
}

export const unreachedSpots = new Set(report.diagnostics.flatMap(({ unreached }) => unreached.map(spotOf)));
