#include <algorithm>

#include "bridges/extraction/library/models.hpp"

// A repository is the set of what it stores, and its methods mean what their names say.
namespace hanrei::extraction {
namespace {

bool starts_with_any(std::string_view name, Words starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

class Repository {
 public:
  Repository(Executor& executor, const Call& call)
      : executor_(executor),
        call_(call),
        type_(*call[0].shape->element->type),
        fields_(executor.survey.fields_of(type_)),
        stored_{.kind = Value::Kind::collection,
                .shape = call[0].shape,
                .slot = executor.schema.store_of(*call[0].shape->type)} {}

  Value answer() {
    const std::string_view name = call_.name.name;
    const Method* method = executor_.survey.code().method(call_.name);
    const Shape& result = method != nullptr ? executor_.schema.shape_of(result_type(*method))
                                            : executor_.schema.shape_of(java::result_of(call_.name.descriptor));
    const bool saves =
        starts_with_any(name, {"save", "add", "store", "put", "insert", "update", "persist", "create", "register"});
    const bool removes = starts_with_any(name, {"remove", "delete"});
    if (saves && call_.size() > 1 && for_each_given([&](const Value& one) { save(one); }))
      return result.is_primitive() ? unknown(result) : call_.arguments.back();
    if (removes && call_.size() == 2 && for_each_given([&](const Value& one) { remove_same(one); }))
      return unknown(result);
    if (removes || name == "clear") {
      remove_where(executor_, stored_, criterion());
      return unknown(result);
    }
    if (saves || (result.descriptor == "V" && name != "flush"))
      return executor_.foreign({call_.op, call_.name, with_stored()});
    return found(result);
  }

 private:
  [[nodiscard]] Values with_stored() const {
    Values arguments = call_.arguments;
    arguments[0] = stored_;
    return arguments;
  }

  Value unknown(const Shape& result) {
    if (result.descriptor == "V") return {};
    executor_.admit(result);
    return executor_.any(result,
                         {Source::Role::lost, std::string(call_.name.name),
                          executor_.note("the result of " + title() + " is not known")},
                         false);
  }

  [[nodiscard]] std::string title() const {
    return std::string(simple_name(call_.name.owner)) + "." + std::string(call_.name.name) + "()";
  }

  // The last argument, or its members. False if those are not what is stored.
  bool for_each_given(const std::function<void(const Value&)>& visit) {
    const Value& given = call_.arguments.back();
    if (given.is(Value::Kind::collection)) {
      if (!call_.name.name.ends_with("All")) return false;
      for_each_member(executor_, executor_.contents_of(given),
                      [&](const Value& one) { visit(executor_.dereference(executor_.cast(one, type_.descriptor()))); });
      return true;
    }
    if (given.shape == nullptr || given.shape->type != &type_) return false;
    visit(executor_.dereference(given));
    return true;
  }

  [[nodiscard]] const Field* only_field(const std::function<bool(const Field*)>& fits) const {
    return std::ranges::count_if(fields_, fits) == 1 ? *std::ranges::find_if(fields_, fits) : nullptr;
  }

  [[nodiscard]] const Field* field_named(std::string_view name) const {
    return only_field([&](const Field* field) { return lower_ascii(field->member.name) == lower_ascii(name); });
  }

  [[nodiscard]] const Field* field_of_type(std::string_view descriptor) const {
    return only_field([&](const Field* field) { return field->member.descriptor == descriptor; });
  }

  [[nodiscard]] const Field* identity() const {
    const auto is_marked = [](const Field* field) {
      return std::ranges::any_of(field->owner->file->annotations(field->member.attributes),
                                 [](const java::Annotation& one) {
                                   return is_one_of(simple_name(one.type), {"Id", "EmbeddedId", "Identity"});
                                 });
    };
    for (const Field* field :
         {only_field(is_marked), field_named(std::string(simple_name(type_.name)) + "Id"), field_named("id")}) {
      if (field != nullptr) return field;
    }
    // Otherwise it is what a single one is found by.
    for (const Method& method : call_[0].shape->type->methods) {
      const JavaType result = result_type(method);
      const bool gives_one = result.class_name() == type_.name || result.class_name() == "java/util/Optional";
      if (!gives_one || method.parameters().size() != 1) continue;
      const std::size_t by = method.member.name.find("By");
      const Field* named =
          field_named(by != std::string_view::npos ? method.member.name.substr(by + 2) : method.parameter_names[0]);
      if (const Field* field = named != nullptr ? named : field_of_type(method.parameters()[0])) return field;
    }
    return nullptr;
  }

  Answer same_identity(const Value& entity) {
    const Contents contents = executor_.contents_of(stored_);
    if (entity.is_scalar(Shape::Kind::instance) &&
        executor_.known(build(Op::member, {entity.term, contents.members}))->op == Op::truth)
      return entity;
    const Field* id = identity();
    const Value own = id != nullptr ? executor_.get_field(entity, *id) : Value{};
    if (id != nullptr && !own.is_trusted && executor_.decide(own.is_null())) {
      if (entity.shape->is(Shape::Kind::instance))
        executor_.put_field(
            entity, *id,
            executor_.lost(executor_.schema.shape_of(type_of(*id)), "the repository chooses the identity"));
      return std::nullopt;
    }
    return find_member(executor_, contents, [&](const Value& other) {
      return executor_.decide(
          id != nullptr ? executor_.equal_values(executor_.dereference(own), executor_.get_field(other, *id))
                        : executor_.lost_truth("no field of " + type_.title() + " is known to be its identity"));
    });
  }

  void remove_same(const Value& entity) {
    if (const Answer old = same_identity(entity)) remove_member(executor_, stored_, *old);
  }

  void save(const Value& entity) {
    const Answer old = same_identity(entity);
    if (old && same_value(*old, entity)) return;
    if (old) remove_member(executor_, stored_, *old);
    Contents contents = executor_.contents_of(stored_);
    contents.members = build(Op::set_union, {contents.members, singleton(executor_.pack(entity, *contents.element))});
    executor_.set_contents(stored_, contents);
  }

  // One field for each argument, or nothing if the name does not tell.
  [[nodiscard]] std::optional<std::vector<const Field*>> compared_fields() const {
    const std::string_view name = call_.name.name;
    const std::vector<std::string_view> types = java::parameters_of(call_.name.descriptor);
    std::vector<const Field*> fields;
    if (is_one_of(name,
                  {"findAll", "getAll", "all", "list", "listAll", "count", "size", "deleteAll", "removeAll", "clear"}))
      return types.empty() ? std::optional(fields) : std::nullopt;
    const bool is_by_identity = is_one_of(name, {"find", "get", "load", "exists", "contains", "remove", "delete",
                                                 "findOne", "getOne", "byId", "ofId", "withId"}) ||
                                name.ends_with("ById") || name.ends_with("OfId");
    if (is_by_identity) {
      for (const std::string_view type : types)
        fields.push_back(fields.size() + 1 == types.size() ? identity() : field_of_type(type));
    } else if (const std::size_t by = name.find("By"); by != std::string_view::npos) {
      const std::string parts = replace_all(name.substr(by + 2), "And", " ");
      for (const std::string_view part : split(parts, ' ')) fields.push_back(field_named(part));
    }
    if (fields.empty() || fields.size() != types.size() || std::ranges::count(fields, nullptr) > 0) return std::nullopt;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const Shape& shape = executor_.schema.shape_of(type_of(*fields[i]));
      const Shape* given = call_[i + 1].shape;
      if (given != &shape &&
          (given == nullptr || given->kind != shape.kind || !(shape.is_primitive() || given->is_primitive())))
        return std::nullopt;
    }
    return fields;
  }

  Test criterion() {
    return [this, fields = compared_fields()](const Value& entity) {
      if (!fields) return executor_.decide(executor_.lost_truth("it is not known what " + title() + " looks for"));
      for (std::size_t i = 0; i < fields->size(); ++i) {
        if (!executor_.decide(executor_.equal_values(executor_.dereference(call_[i + 1]),
                                                     executor_.get_field(entity, *(*fields)[i]))))
          return false;
      }
      return true;
    };
  }

  Value found(const Shape& result) {
    const std::string_view name = call_.name.name;
    const Contents contents = executor_.contents_of(stored_);
    const Test test = criterion();
    const auto all = [&](Container container) {
      return gathered(
          executor_, contents, [&](const Value& one) { return test(one) ? Answer(one) : std::nullopt; }, container);
    };
    const Shape& one = result.element != nullptr ? *result.element : result;
    if (one.type == &type_ || one.descriptor == "Ljava/lang/Object;") {
      if (result.is(Shape::Kind::collection) && result.key == nullptr)
        return executor_.collection_of(all(result.container));
      if (result.is(Shape::Kind::optional))
        return executor_.optional_of(find_member(executor_, contents, test).value_or(Value{Value::Kind::null}));
      if (result.key != nullptr) return unknown(result);
      const Answer entity = find_member(executor_, contents, test);
      if (!entity && executor_.choose(2) == 1) executor_.fail("java/util/NoSuchElementException");
      return entity.value_or(Value{Value::Kind::null});
    }
    if (result.descriptor == "Z" && starts_with_any(name, {"exists", "contains"}))
      return executor_.boolean(truth(find_member(executor_, contents, test).has_value()));
    if (result.is(Shape::Kind::integer) && starts_with_any(name, {"count", "size"}))
      return executor_.integer(size_of(executor_, all(Container::list)));
    return unknown(result);
  }

  Executor& executor_;
  const Call& call_;
  const Class& type_;
  std::vector<const Field*> fields_;
  Value stored_;
};

}  // namespace

Answer repository_call(Executor& executor, const Call& call) {
  if (call.name.name == "<init>") return Value{};
  const Method* method = executor.survey.code().method(call.name);
  if (method != nullptr && method->owner->is_interface() && !method->instructions.empty())
    return executor.call(*method, call.arguments);
  return Repository(executor, call).answer();
}

}  // namespace hanrei::extraction
