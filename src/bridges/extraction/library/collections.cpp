#include <algorithm>

#include "bridges/extraction/library/models.hpp"

// Sets, lists, queues and their iterators.
namespace hanrei::extraction {
namespace {

Value read_only(Value collection) {
  collection.is_read_only = true;
  return collection;
}

Values constants_of(Executor& executor, const Shape& shape) {
  Values all;
  for (const std::string& name : shape.type->enum_constants())
    all.push_back({Value::Kind::scalar, &shape, executor.schema.enum_constant(shape, name)});
  return all;
}

Answer constructed(Executor& executor, const Call& call, Container container) {
  const std::string_view descriptor = call.name.descriptor;
  // A comparator decides what is equal, and a subclass of the user's may do anything.
  if ((contains(descriptor, "Comparator") && container != Container::list) || call[0].shape->type == nullptr ||
      call[0].shape->type->is_own())
    return std::nullopt;
  const bool copies = call.size() == 2 && contains_any(descriptor, {"Collection", "Map", "Set", "Queue"});
  const Value made =
      copy_of(executor, copies ? executor.contents_of(executor.dereference(call[1])) : Contents{container}, container);
  executor.edit(call[0].cell).forward = made;
  return Value{};
}

Answer listed_by(Executor& executor, const Call& call, Container container) {
  const std::string_view name = call.name.name;
  Contents contents{container == Container::map ? container : Container::list};
  const bool has_array = contains(call.name.descriptor, "[");
  if (is_one_of(name, {"copyOf", "asList"}) || (name == "of" && has_array && call.size() == 1)) {
    contents = executor.contents_of(executor.dereference(call[0]));
  } else if (name == "allOf" && call[0].is(Value::Kind::type) && call[0].shape->is(Shape::Kind::enumeration)) {
    contents.items = constants_of(executor, *call[0].shape);
  } else if ((name == "of" && !has_array) || name.starts_with("singleton")) {
    for (std::size_t i = 0; i < call.size(); ++i)
      (container == Container::map && i % 2 == 0 ? contents.keys : contents.items)
          .push_back(name == "of" ? executor.dereference(call[i]) : call[i]);
  } else if (name != "noneOf" && !name.starts_with("empty")) {
    return std::nullopt;
  }
  Value made = copy_of(executor, contents, container);
  made.is_read_only = name != "asList" && !call.name.owner.ends_with("EnumSet");
  if (name == "asList") executor.edit(made.cell).has_fixed_size = true;
  return made;
}

void require_index(Executor& executor, const Formula& index, Op to_size, const Contents& contents) {
  if (!executor.decide(
          all_of({build(Op::greater_equal, {index, number(0)}), build(to_size, {index, size_of(executor, contents)})})))
    executor.fail("java/lang/IndexOutOfBoundsException");
}

// What Collections only looks at.
Answer looked_at(Executor& executor, Call call) {
  const bool picks = call.name.name == "max" || call.name.name == "min";
  if (!picks) {
    for (Value& argument : call.arguments) argument.is_read_only |= argument.is(Value::Kind::collection);
    return executor.foreign(call);
  }
  if (call.size() > 1) executor.escape(call[1]);
  executor.approximate("any member may be the least or the greatest");
  Answer member = some_member(executor, executor.contents_of(executor.dereference(call[0])));
  if (!member) executor.fail("java/util/NoSuchElementException");
  return member;
}

Answer taken_from(Executor& executor, const Call& call, const Contents& contents) {
  const std::string_view name = call.name.name;
  const bool has_index = call.name.descriptor.starts_with("(I");
  const Formula index = has_index ? executor.as_number(call[1]) : nullptr;
  if (has_index) require_index(executor, index, Op::less, contents);
  const auto position = has_index && contents.form == Contents::Form::listed ? value_of(index) : std::nullopt;
  Answer member =
      position ? contents.items[*position] : some_member(executor, contents, call[0].slot != nullptr ? index : nullptr);
  if (!member && (name.starts_with("poll") || name.starts_with("peek")) && !call.name.owner.ends_with("Stack"))
    return Value{Value::Kind::null};
  if (!member) executor.fail("java/util/NoSuchElementException");
  if (name.starts_with("poll") || name.starts_with("remove") || name == "pop" || name == "set")
    remove_member(executor, call[0], *member);
  if (name == "set") add_member(executor, call[0], call[2]);
  return member;
}

void add_all(Executor& executor, const Value& collection, const Contents& more) {
  Contents contents = executor.contents_of(collection);
  const bool is_empty_list = contents.form == Contents::Form::listed && contents.items.empty();
  if (is_empty_list) {
    executor.set_contents(collection, executor.contents_of(copy_of(executor, more, contents.container)));
    return;
  }
  if (more.form != Contents::Form::symbolic || contents.form != Contents::Form::symbolic ||
      more.element != contents.element || more.entries ||
      (contents.container == Container::set && (contents.size || !contents.element->has_exact_equality))) {
    for_each_member(executor, more, [&](const Value& member) { add_member(executor, collection, member); });
    return;
  }
  if (contents.container == Container::list)
    contents.size = build(Op::add, {size_of(executor, contents), size_of(executor, more)});
  contents.members = build(Op::set_union, {contents.members, more.members});
  executor.set_contents(collection, contents);
}

// The positions in a list that is known item by item must not be trusted after this.
void reorder(Executor& executor, const Value& collection) {
  executor.state.reordered = executor.serial();
  const Contents contents = executor.contents_of(collection);
  if (contents.form == Contents::Form::listed && contents.items.size() > 1)
    executor.set_contents(collection, executor.blurred(contents));
}

Answer query_of(Executor& executor, const Call& call, const Contents& contents) {
  const std::string_view name = call.name.name;
  if (name == "size") return executor.integer(size_of(executor, contents));
  if (name == "isEmpty" || name == "empty") return executor.boolean(has_no_members(executor, contents));
  if (name == "contains") return executor.boolean(has_member(executor, contents, call[1]));
  if (name == "containsAll") {
    const auto is_missing = [&](const Value& member) {
      return !executor.decide(has_member(executor, contents, member));
    };
    return executor.boolean(
        truth(!find_member(executor, executor.contents_of(executor.dereference(call[1])), is_missing)));
  }
  if (name == "indexOf" || name == "lastIndexOf") {
    if (!executor.decide(has_member(executor, contents, call[1]))) return executor.integer(number(-1));
    Value index = executor.lost(executor.schema.shape_of("I"), "the order of a list is not kept");
    executor.assume(all_of({build(Op::greater_equal, {index.term, number(0)}),
                            build(Op::less, {index.term, size_of(executor, contents)})}));
    return index;
  }
  if (name == "iterator")
    return Value{.kind = Value::Kind::iterator, .cell = executor.allocate({.contents = contents, .source = call[0]})};
  if (name == "stream" || name == "parallelStream") return stream_of(call[0]);
  if (name == "clone" || (name == "toArray" && call.size() == 1))
    return copy_of(executor, contents, name == "clone" ? contents.container : Container::list);
  if (name != "forEach") return std::nullopt;
  for_each_member(executor, contents, [&](const Value& member) { executor.apply(call[1], {member}, "V"); });
  return Value{};
}

}  // namespace

Answer collection_factory(Executor& executor, const Call& call) {
  const std::string_view owner = call.name.owner;
  const std::string_view name = call.name.name;
  if (name == "values" && call.size() == 0) {
    const Shape& shape = executor.schema.shape_of("L" + std::string(owner) + ";");
    return shape.is(Shape::Kind::enumeration) ? Answer(executor.collection_of({.items = constants_of(executor, shape)}))
                                              : std::nullopt;
  }
  if (const Container container = container_of(owner); container != Container::none)
    return name == "<init>"      ? constructed(executor, call, container)
           : call.has_receiver() ? std::nullopt
                                 : listed_by(executor, call, container);
  const std::string_view result = java::result_of(call.name.descriptor);
  const Container made = container_of(JavaType{std::string(result)}.class_name());
  if (owner.starts_with("com/google/common/collect/Immutable") && !call.has_receiver())
    return listed_by(executor, call,
                     owner.ends_with("Map")   ? Container::map
                     : owner.ends_with("Set") ? Container::set
                                              : Container::list);
  if (owner == "java/util/Arrays" && name == "stream" && call.size() == 1)
    return stream_of(executor.dereference(call[0]));
  if (owner != "java/util/Collections" && owner != "java/util/Arrays") return std::nullopt;
  if (name.starts_with("unmodifiable")) return read_only(executor.dereference(call[0]));
  if (name.starts_with("synchronized")) return call[0];
  if (is_one_of(name, {"max", "min", "frequency", "disjoint", "binarySearch"})) return looked_at(executor, call);
  if (!is_one_of(name, {"sort", "shuffle", "reverse"}))
    return made != Container::none ? listed_by(executor, call, made) : std::nullopt;
  reorder(executor, call[0]);
  return Value{};
}

Answer collection_call(Executor& executor, const Call& call) {
  const std::string_view name = call.name.name;
  const Contents contents = executor.contents_of(call[0]);
  if (contents.container == Container::map) return map_call(executor, call);
  if (Answer answer = query_of(executor, call, contents)) return answer;
  if (name == "remove" && call.name.descriptor == "(Ljava/lang/Object;)Z")
    return executor.boolean(remove_equal(executor, call[0], call[1]));
  if (is_one_of(name, {"get", "set", "getFirst", "getLast", "first", "last", "element", "peek", "peekFirst", "peekLast",
                       "poll", "pollFirst", "pollLast", "pop", "remove", "removeFirst", "removeLast"})) {
    Answer member = taken_from(executor, call, contents);
    if (name == "set") reorder(executor, call[0]);
    return member;
  }
  if (is_one_of(name, {"add", "addFirst", "addLast", "offer", "offerFirst", "offerLast", "push"})) {
    if (call.size() > 2) require_index(executor, executor.as_number(call[1]), Op::less_equal, contents);
    const Formula is_added = add_member(executor, call[0], call.arguments.back());
    if (call.size() > 2 || name.ends_with("First") || name == "push") reorder(executor, call[0]);
    return call.name.descriptor.ends_with(';') ? call[1] : executor.boolean(is_added);
  }
  if (name == "addAll" && call.size() == 2) {
    add_all(executor, call[0], executor.contents_of(executor.dereference(call[1])));
    return executor.boolean(executor.lost_truth("the result of addAll() is not known"));
  }
  if (name == "removeIf") return executor.boolean(remove_where(executor, call[0], test_by(executor, call[1])));
  if (name == "removeAll" || name == "retainAll") {
    const Contents others = executor.contents_of(executor.dereference(call[1]));
    return executor.boolean(remove_where(executor, call[0], [&](const Value& member) {
      return executor.decide(has_member(executor, others, member)) == (name == "removeAll");
    }));
  }
  if (name == "sort") reorder(executor, call[0]);
  const Value whole = view_of(call[0], Value::View::whole);
  if (name == "clear") executor.set_contents(whole, {executor.contents_of(whole).container});
  return name == "sort" || name == "clear" ? Answer(Value{}) : std::nullopt;
}

Answer iterator_call(Executor& executor, const Call& call) {
  const Cell at = executor.cell(call[0].cell);
  if (at.is_stale) throw TooHard{changed_under_way};
  const bool is_listed = at.contents.form == Contents::Form::listed && at.position >= 0;
  const bool is_at_member = at.phase == Cell::Phase::within && at.position == 0;
  if (call.name.name == "hasNext") {
    if (at.phase == Cell::Phase::done || is_at_member) return executor.boolean(truth(is_at_member));
    if (is_listed && at.phase == Cell::Phase::loose)
      return executor.boolean(truth(at.position < std::ssize(at.contents.items)));
    return executor.boolean(at.position == 0 ? opposite(has_no_members(executor, at.contents))
                                             : executor.lost_truth("the position of an iterator is not known"));
  }
  if (call.name.name == "remove") {
    remove_member(executor, at.source, at.current);
    executor.edit(call[0].cell).is_stale = false;
    return Value{};
  }
  if (call.name.name != "next") return std::nullopt;
  const bool is_next_known = is_listed && at.phase == Cell::Phase::loose && at.position < std::ssize(at.contents.items);
  Answer member = is_at_member    ? at.current
                  : is_next_known ? at.contents.items[at.position]
                                  : some_member(executor, at.contents);
  if (!member) executor.fail("java/util/NoSuchElementException");
  Cell& moved = executor.edit(call[0].cell);
  moved.current = *member;
  if (moved.position >= 0) ++moved.position;
  return member;
}

}  // namespace hanrei::extraction
