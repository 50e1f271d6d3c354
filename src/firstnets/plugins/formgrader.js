// Added to the formgrader's page for marking. Each save says what the page had shown before it.
// If the gradebook holds something else by now, the server refuses, and the marker chooses.
(() => {
  const FIELDS = ["manual_score", "extra_credit", "manual_comment"], sync = Backbone.sync;
  // The page keeps a score as the text that was typed, until the server has answered.
  const asStored = (value, field) => (value === null || field === "manual_comment" ? value : +value);
  const fieldsOf = (row) => _.mapObject(_.pick(row, FIELDS), asStored);
  const described = ({ manual_score, extra_credit, manual_comment }) =>
    manual_comment ?? `${manual_score ?? "nothing"}${extra_credit ? `, with ${extra_credit} of extra credit` : ""}`;

  Backbone.sync = (method, model, options) => {
    if (method !== "update") return sync(method, model, options);
    const mine = model.changedAttributes() || {}, seen = fieldsOf(model.previousAttributes());
    return sync(method, model, { ...options, attrs: { ...model.toJSON(), seen } }).fail((reply) => {
      if (reply.status !== 409) return;
      const now = reply.responseJSON, yours = described({ ...now, ...mine });
      model.set(now);
      const question = `Since you opened this page, this was changed elsewhere to:\n\n${described(now)}\n\nReplace that with yours?\n\n${yours}`;
      if (confirm(question)) model.save(mine);
      else model.trigger("sync");
    });
  };
})();
