import * as Plot from "@observablehq/plot";
import { type Content, html } from "../report/html.js";
import { columns, facts, figure, page, paragraph, section, subheading, warning } from "../report/page.js";
import { drawPlot, HALF_WIDTH, intervalPlot, withRows } from "../report/plots.js";
import { formatNumber, htmlTable } from "../report/table.js";
import type { ChoiceResults } from "./choice-results.js";
import type { Measure, RatingResults } from "./rating-results.js";
import type { Results } from "./results.js";
import type { Study } from "./study.js";
import {
  agreementTable,
  cautionsOf,
  exclusionTable,
  meanTable,
  rankingTable,
  rankingTitle,
  successTable,
  testTable,
  voteTable,
} from "./tables.js";

/** From agreement to disagreement. */
const SCALE_COLOURS = ["#0072b2", "#8fc4e6", "#d5d8dd", "#f0b27a", "#d55e00"];

function choiceSections({ judges, items }: Study, choices: ChoiceResults): Content {
  const plot = (measure: "successRate" | "voteShare", x: string): Content =>
    intervalPlot(
      choices.comparisons.map((row) => ({ ...row[measure], name: `${row.condition} vs ${row.against}` })),
      { x, reference: 0.5 },
    );
  return [
    section(
      "Success rates",
      paragraph(
        `“${items[0].text}” A condition wins a pair if most of its first ${judges} judges choose it. Intervals are Clopper–Pearson's, and the test is the exact binomial one against 0.5, with clips as the unit.`,
      ),
      htmlTable(successTable(choices)),
      figure(
        plot("successRate", "share of pairs won"),
        "Right of the line, the first condition is preferred.",
      ),
    ),
    section(
      "Votes",
      paragraph(
        "The same answers with people as the unit. Intervals resample participants, and the exact sign test counts who chose each side more often. A preference should show both here and above.",
      ),
      htmlTable(voteTable(choices)),
      figure(
        plot("voteShare", "share of votes"),
        `Video A got a share of ${formatNumber(choices.videoAShare)} of all votes.`,
      ),
    ),
  ];
}

function answersPlot({ conditions }: Measure): Content {
  const bars = conditions.flatMap(({ counts = [] }, row) =>
    counts.map((count, option) => ({ row, count, option })),
  );
  const names = conditions.map(({ condition }) => condition);
  const layout = withRows(names, { x: "participants", width: HALF_WIDTH });
  const stacks = Plot.barX(bars, { x: "count", y: "row", fill: ({ option }) => SCALE_COLOURS[option] });
  return drawPlot({ ...layout, marks: [layout.marks, stacks] });
}

function ratingSections(study: Study, { items, behaviour, comments }: RatingResults): Content {
  const keys = study.options.map(
    (name, at) => html`<span><i style="background: ${SCALE_COLOURS[at]}"></i>${at + 1} ${name}</span>`,
  );
  const tests = (measures: Measure[]): Content => [
    htmlTable(meanTable(measures)),
    subheading("Paired tests"),
    paragraph(
      "Wilcoxon's signed-rank test, with Holm's correction over this whole table. Intervals are Student's, uncorrected.",
    ),
    htmlTable(testTable(measures)),
  ];
  const meansPlot = ({ name, conditions }: Measure): Content =>
    intervalPlot(
      conditions.map(({ condition, mean }) => ({ ...mean, name: condition })),
      { x: name, width: HALF_WIDTH },
    );
  return [
    section(
      "Ratings",
      html`<div class="legend">${keys}</div>`,
      columns(
        items.map((item, at) => figure(answersPlot(item), `“${study.items[at].text}” ${item.direction}.`)),
      ),
      htmlTable(agreementTable(items)),
      tests(items),
    ),
    behaviour.length > 0 &&
      section("What participants did", columns(behaviour.map(meansPlot)), tests(behaviour)),
    comments.length > 0 &&
      section(
        "Comments",
        htmlTable({
          header: ["participant", "condition", "comment"],
          rows: comments.map(({ pseudonym, condition, comment }) => [pseudonym, condition, comment]),
        }),
      ),
  ];
}

export function studyReport(study: Study, results: Results): string {
  const { joined, included, exclusions, withdrawn, choices, ratings } = results;
  const scored = choices ?? ratings;
  return page(
    {
      title: study.title,
      subtitle: `A perception study from the template “${study.template}”, seed ${study.seed}. Brackets hold 95% intervals.`,
    },
    section(
      "Participants",
      facts({ Joined: joined, Included: included, Excluded: exclusions.length, Withdrew: withdrawn }),
      cautionsOf(results).map((caution) => warning(caution)),
      scored &&
        paragraph(
          `Agreement between raters (Krippendorff's alpha) is ${formatNumber(scored.alpha)}, where 0 is chance and 1 is perfect. It is low when all stimuli get much the same answers, however clear the preference.`,
        ),
    ),
    choices && choiceSections(study, choices),
    ratings && ratingSections(study, ratings),
    scored &&
      section(
        "Ranking",
        study.template === "engagement" &&
          paragraph("Bradley–Terry strengths from all votes. Intervals resample clips."),
        htmlTable(rankingTable(results)),
        intervalPlot(
          scored.ranking.map(({ condition, score }) => ({ ...score, name: condition })),
          { x: rankingTitle(results) },
        ),
      ),
    exclusions.length > 0 && section("Exclusions", htmlTable(exclusionTable(results))),
  );
}
