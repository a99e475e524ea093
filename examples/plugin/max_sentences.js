// A check of your own. Load it with:
//   agentproof check examples/plugin/replies.yaml --plugin examples/plugin/max_sentences.js
//
// A plugin that exports a function is handed the API, so it needs no import.
export default ({ defineAssertion, shapes }) =>
  defineAssertion({
    key: "max_sentences",
    description: "The output is text of at most this many sentences.",
    config: shapes.count,
    compile(limit) {
      const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });
      return ({ actual }) => {
        if (typeof actual !== "string") return [{ path: [], message: "is not text", actual }];
        const count = [...segmenter.segment(actual)].length;
        if (count <= limit) return [];
        return [{
          path: [],
          message: `has ${count} sentences, over the limit of ${limit}`,
          actual,
        }];
      };
    },
  });
