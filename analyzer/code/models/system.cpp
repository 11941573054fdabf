#include "code/models/system.hpp"

#include <algorithm>

#include "code/models/blocks.hpp"
#include "code/models/effect_table.hpp"
#include "code/models/messages.hpp"
#include "code/models/settings.hpp"
#include "code/models/tasks.hpp"
#include "core/text.hpp"

namespace premain::code {
namespace {

using Kind = Value::Kind;
using Manner = Model::Manner;

constexpr std::size_t system_calls_kept = 64;
constexpr std::size_t no_row = ~std::size_t{0};

/// Finds the first row of a table that matches a class and a name.
template <class Row>
class RowIndex {
 public:
  explicit RowIndex(std::vector<const Row*> rows) : rows_(std::move(rows)) {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      for (std::string_view names = rows_[row]->names; !names.empty();) {
        const std::string_view name = take_word(names);
        if (name.find('*') == std::string_view::npos) {
          exact_[name].push_back(row);
        } else {
          patterns_.at(rows_[row]->classes.empty() ? 0 : 1).emplace_back(name, row);
        }
      }
    }
  }

  std::size_t find(std::string_view cls, std::string_view name) const {
    const auto fits = [&](std::size_t row) {
      return cls.empty() ? rows_[row]->classes.empty() : matches_any(rows_[row]->classes, cls);
    };
    std::size_t first = no_row;
    if (const auto named = exact_.find(name); named != exact_.end()) {
      const auto found = std::ranges::find_if(named->second, fits);
      if (found != named->second.end()) first = *found;
    }
    for (const auto& [pattern, row] : patterns_.at(cls.empty() ? 0 : 1)) {
      if (row >= first) break;
      if ((pattern.front() == '*' || name.starts_with(pattern.front())) &&
          matches_glob(pattern, name) && fits(row))
        return row;
    }
    return first;
  }

  const Row* operator[](std::size_t row) const { return row == no_row ? nullptr : rows_[row]; }

 private:
  std::vector<const Row*> rows_;
  ankerl::unordered_dense::map<std::string_view, std::vector<std::size_t>> exact_;
  /// Of functions, and of methods.
  std::array<std::vector<std::pair<std::string_view, std::size_t>>, 2> patterns_;
};

template <class Row>
RowIndex<Row> index_of(std::initializer_list<std::span<const Row>> tables) {
  std::vector<const Row*> rows;
  for (const std::span<const Row> table : tables) {
    for (const Row& row : table) rows.push_back(&row);
  }
  return RowIndex<Row>(std::move(rows));
}

struct Rows {
  const EffectRow* effect = nullptr;
  const Model* model = nullptr;
  const Signature* signature = nullptr;
};

Rows rows_for(Engine& engine, bool is_message, Handle cls, Handle name) {
  static const auto effects = index_of<EffectRow>({effect_table});
  static const auto signatures =
      index_of<Signature>({function_signatures(), method_signatures(), swift_signatures()});
  static const auto models = index_of<Model>(
      {messenger_models(), once_models(), block_models(), string_models(), collection_models(),
       callback_models(), image_models(), object_models(), swizzle_models(), reflection_models(),
       process_models(), concurrency_models(), cxx_models(), libc_models(),
       swift_concurrency_models(), swift_string_models(), swift_runtime_models(),
       application_models()});
  const auto [effect, model, signature] =
      engine.launch.system.rows.get(std::uint64_t{is_message ? cls + 1 : 0} << 32 | name, [&] {
        const std::string_view api = engine.program.texts[name];
        const std::string_view plain = is_message ? api : api.substr(0, api.find('$', 1));
        std::string_view receiver = is_message ? "?" : "";
        if (cls != 0) receiver = engine.program.classes[cls].name;
        return std::array{effects.find(receiver, plain), models.find(receiver, plain),
                          signatures.find(receiver, plain)};
      });
  return {effects[effect], models[model], signatures[signature]};
}

std::optional<std::pair<Tag, Handle>> effect_of(Engine& engine, State& state, const MethodKey& key,
                                                bool is_message) {
  const EffectRow* row = rows_for(engine, is_message, key.cls, key.selector).effect;
  if (row == nullptr || !row->tag) return std::nullopt;
  return std::pair(
      *row->tag,
      SystemCall{engine, state, {}, key.selector, is_message, key.cls, key.side}.label());
}

// An app's own operator new is the one that libc++ calls too.
void allocate_for_libcxx(SystemCall& call) {
  if (call.is_message || !call.api().starts_with("_ZNSt3__1")) return;
  const std::optional<Value> replacement = call.program().data.exported("_Znwm");
  if (!replacement || !replacement->in_image() || call.engine.is_active(replacement->location()))
    return;
  call.engine.maybe(
      call.state, call.lattice().tests.sentence("libc++ allocates memory", Usually::holds),
      [&](State& paths) { return call.engine.invoke(paths, *replacement, {Value::unknown()}); });
}

Value call_target(Engine& engine, State& state, const Value& target, const Arguments& arguments) {
  if (target.is(Kind::import)) {
    if (engine.program.data.is_unbound(target.handle()))
      engine.trace.note(state, {Fact::Kind::lazy_bind, target.handle()});
    return perform({engine, state, arguments, target.handle()});
  }
  if (target.is(Kind::system_imp))
    return send_to_system(engine, state, engine.program.classes.methods[target.handle()],
                          arguments);
  // The block takes the place of the receiver, and the receiver that of the selector.
  Arguments shifted = arguments;
  shifted[1] = arguments[0];
  shifted[0] = target;
  shifted[0].set_kind(Kind::pointer);
  return call_block(engine, state, shifted);
}

void busy_wait(Engine& engine, State& state) {
  SystemCall loop{engine, state, {}, engine.program.texts.add("a loop")};
  wait_for_tasks(loop, {.forever = false});
}

}  // namespace

SystemModel system_model() { return {call_target, effect_of, busy_wait}; }

bool is_known_function(Engine& engine, Handle name) {
  const Rows rows = rows_for(engine, false, 0, name);
  return rows.effect != nullptr || rows.model != nullptr || rows.signature != nullptr;
}

Value perform(SystemCall call) {
  const auto [effect, model, signature] =
      rows_for(call.engine, call.is_message, call.cls, call.name);
  const Manner manner = model == nullptr ? Manner::ordinary : model->manner;
  call.model = model;
  call.signature = signature;
  if (manner != Manner::quiet) {
    Trace& trace = call.trace();
    ++call.state.counts.system_calls;
    if (!call.is_message) trace.use(call.name, TextUse::Kind::function);
    if (trace.first_system_calls.size() < system_calls_kept && !trace.in_deferred_code)
      trace.first_system_calls.emplace_back(trace.call_id, call.label());
    trace.use_strings(call.state, call.program().data, call.arguments);
    if (effect != nullptr) call.tag = effect->tag;
    if (call.tag && manner == Manner::ordinary)
      trace.note_effect(call.state, *call.tag, call.label(), reads_the_apps_plist(call));
    allocate_for_libcxx(call);
  }
  if (model == nullptr) return with_its_setting(call, unmodelled(call));
  return call.engine.for_each_member(
      call.state, call.arguments, model->split_on, [&](State& paths, const Arguments& chosen) {
        SystemCall one = call.on(paths);
        one.arguments = chosen;
        one.is_one_of_several = &paths != &call.state;
        const Answer answer = one.model->handler(one);
        return with_its_setting(one, answer ? *answer : unmodelled(one));
      });
}

}  // namespace premain::code
