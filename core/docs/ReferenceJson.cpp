#include "core/docs/ReferenceJson.h"

#include "core/support/Error.h"
#include "core/support/Text.h"

#include <nlohmann/json.hpp>

namespace lowerscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DocField, name, type, summary, choices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Doc, name, summary, description, source, operands, attributes, results,
                                   options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reference, ops, passes)

namespace {

using Json = nlohmann::json;

/// A field that is unset is null.
std::string textOf(const Json &record, const char *field) {
  return record.contains(field) && record[field].is_string() ? dedent(record[field].get<std::string>()) : "";
}

bool isA(const Json &record, const char *base) {
  return std::ranges::count(record.at("!superclasses").get_ref<const Json::array_t &>(), Json(base)) > 0;
}

void addFields(const Json &records, const Json &dag, std::vector<DocField> &values,
               std::vector<DocField> &attributes) {
  for (const Json &argument : dag.value("args", Json::array())) {
    if (!argument[0].contains("def"))
      continue;
    const Json *constraint = &records.at(argument[0]["def"]);
    DocField field{.name = argument[1].is_string() ? argument[1] : ""};
    if (isA(*constraint, "OpVariable")) {
      field.summary = textOf(*constraint, "summary");
      constraint = &records.at(constraint->at("constraint").at("def"));
    }
    field.type = concat(isA(*constraint, "Optional") ? "optional " : "", textOf(*constraint, "summary"));
    (isA(*constraint, "TypeConstraint") ? values : attributes).push_back(std::move(field));
  }
}

} // namespace

void addRecords(Reference &reference, const Json &records, const std::string &source) {
  auto instancesOf = [&](const char *base) { return records.at("!instanceof").value(base, Json::array()); };
  for (const Json &name : instancesOf("Op")) {
    const Json &op = records.at(name);
    Doc doc{.name =
                concat(textOf(records.at(op.at("opDialect").at("def")), "name"), '.', textOf(op, "opName")),
            .summary = textOf(op, "summary"),
            .description = textOf(op, "description"),
            .source = source};
    addFields(records, op.at("arguments"), doc.operands, doc.attributes);
    addFields(records, op.at("results"), doc.results, doc.results);
    reference.ops.emplace(doc.name, doc);
  }
  for (const Json &name : instancesOf("PassBase")) {
    const Json &pass = records.at(name);
    Doc doc{.name = textOf(pass, "argument"),
            .summary = textOf(pass, "summary"),
            .description = textOf(pass, "description"),
            .source = source};
    for (const Json &named : pass.at("options")) {
      const Json &option = records.at(named.at("def"));
      doc.options.push_back({.name = textOf(option, "argument"),
                             .type = textOf(option, "type"),
                             .summary = textOf(option, "description")});
    }
    reference.passes.emplace(doc.name, doc);
  }
}

std::string writeReference(const Reference &reference) {
  return Json(reference).dump();
}

Reference readReference(std::string_view json) try {
  return Json::parse(json).get<Reference>();
} catch (const Json::exception &error) {
  throw UserError(concat("The installed docs of ops and passes cannot be read: ", error.what()));
}

} // namespace lowerscope
