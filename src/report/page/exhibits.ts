import { type Exhibit, type Row, report } from "./data";
import { type Child, html } from "./dom";
import { labels } from "./labels";
import { entry } from "./lists";
import { shortName, spotOf } from "./places";

const mostRows = 2000;
const mostRowsOpen = 40;
const worstFirst: Row["tone"][] = ["bad", "doubtful", "good", "plain"];

const rowsAtSpots = new Map<string, Row[]>();
for (const row of report.exhibits.flatMap(({ rows }) => rows)) {
  if (row.place.file) entry(rowsAtSpots, spotOf(row.place), () => []).push(row);
}

/** The class of a line or cell that exhibits speak of. */
export function toneAt(spot: string): string {
  const rows = rowsAtSpots.get(spot) ?? [];
  const tone = worstFirst.find((each) => rows.some((row) => row.tone === each));
  return tone ? `tone-${tone}` : "";
}

/** What they say of it, the worst first. */
export function notesAt(spot: string): string[] {
  const rows = rowsAtSpots.get(spot) ?? [];
  return worstFirst
    .flatMap((tone) => rows.filter((row) => row.tone === tone))
    .map(({ cells }) => cells.filter(Boolean).join(" · "));
}

export function exhibitView({ title, columns, rows, isDetail }: Exhibit): Child {
  const hasPlaces = rows.some(({ cells, place }) => place.file && !cells.includes(shortName(place)));
  const line = ({ cells, place, tone }: Row): HTMLElement =>
    html(
      "tr",
      { class: `tone-${tone}` },
      cells.map((cell) => html("td", {}, cell)),
      hasPlaces && html("td", { class: "faint" }, shortName(place)),
    );
  const heading = html(
    "tr",
    {},
    columns.map((column) => html("th", {}, column)),
  );
  return (
    rows.length > 0 &&
    html(
      "details",
      { class: "exhibit", open: !isDetail && rows.length <= mostRowsOpen },
      html("summary", {}, title),
      html("table", {}, heading, rows.slice(0, mostRows).map(line)),
      rows.length > mostRows && html("p", { class: "faint" }, labels().more(rows.length - mostRows)),
    )
  );
}
