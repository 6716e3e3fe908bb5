#include "notations/java/input/patching.hpp"

#include <algorithm>
#include <cassert>

#include "notations/java/input/class_outline.hpp"
#include "support/text.hpp"

namespace hanrei::java::input {
namespace {

constexpr std::string_view original_suffix = "$original";

enum Opcode : std::uint8_t {
  ldc = 0x12,
  ldc_w = 0x13,
  iinc = 0x84,
  ifeq = 0x99,
  jsr = 0xa8,
  tableswitch = 0xaa,
  lookupswitch = 0xab,
  getstatic = 0xb2,
  invokeinterface = 0xb9,
  invokedynamic = 0xba,
  wide = 0xc4,
  multianewarray = 0xc5,
  ifnull = 0xc6,
  ifnonnull = 0xc7,
};

bool is_among(std::uint32_t opcode, std::initializer_list<std::uint32_t> opcodes) {
  return std::ranges::find(opcodes, opcode) != opcodes.end();
}

bool names_constant(std::uint32_t opcode) {
  return (opcode >= getstatic && opcode <= invokeinterface) ||
         is_among(opcode, {ldc, ldc_w, 0x14, 0xbb, 0xbd, 0xc0, 0xc1, multianewarray});
}

// Of an instruction that neither jumps nor names a constant.
std::size_t operand_size(std::uint32_t opcode, std::string_view rest) {
  if (opcode == wide) return static_cast<std::uint8_t>(rest.at(0)) == iinc ? 5 : 3;
  if (opcode == 0x11 || opcode == iinc) return 2;
  const bool names_local = (opcode >= 0x15 && opcode <= 0x19) || (opcode >= 0x36 && opcode <= 0x3a);
  return names_local || opcode == 0x10 || opcode == 0xbc ? 1 : 0;
}

std::string plain_name(std::string_view text) {
  if (text.ends_with(patch_suffix)) text.remove_suffix(patch_suffix.size());
  return replace_all(text, "__;", ";");
}

// The entries of a pool, for a class in which they come `shift` places later.
std::string shifted_pool(const ClassOutline& outline, std::uint32_t shift) {
  std::string result;
  for (const auto& [tag, bytes] : outline.pool) {
    if (tag == PoolTag::none) continue;
    result += static_cast<char>(tag);
    if (tag == PoolTag::text) {
      const std::string text = plain_name(bytes);
      append_number(result, text.size(), 2);
      result += text;
    } else if (tag >= PoolTag::type && tag <= PoolTag::name_and_type) {
      for (ByteReader indices(bytes); !indices.rest().empty();) append_number(result, indices.number(2) + shift, 2);
    } else {
      assert((tag < PoolTag::type || shift == 0) && "a patch may not use lambdas");
      result += bytes;
    }
  }
  return result;
}

// Code for a shifted pool. Each ldc grows by a byte, so jumps move too.
class Relocation {
 public:
  Relocation(std::string_view code, std::uint32_t shift) : code_(code), shift_(shift), moved_(code.size() + 1) {
    rewrite();  // finds where the instructions go
    rewrite();
  }

  [[nodiscard]] const std::string& code() const { return result_; }
  [[nodiscard]] std::uint32_t moved(std::uint32_t offset) const { return moved_.at(offset); }

 private:
  void rewrite() {
    result_.clear();
    for (ByteReader reader(code_); !reader.rest().empty();) {
      const std::uint32_t at = code_.size() - reader.rest().size();
      moved_[at] = result_.size();
      const std::uint32_t opcode = reader.number(1);
      assert(opcode != invokedynamic && opcode <= ifnonnull);
      result_ += static_cast<char>(opcode == ldc ? std::uint32_t{ldc_w} : opcode);
      if (names_constant(opcode)) {
        append_number(result_, reader.number(opcode == ldc ? 1 : 2) + shift_, 2);
        result_ += reader.take(opcode == invokeinterface ? 2 : opcode == multianewarray ? 1 : 0);
      } else if ((opcode >= ifeq && opcode <= jsr) || opcode == ifnull || opcode == ifnonnull) {
        jump(at, static_cast<std::int16_t>(reader.number(2)), 2);
      } else if (opcode == tableswitch || opcode == lookupswitch) {
        rewrite_switch(reader, at, opcode == tableswitch);
      } else {
        result_ += reader.take(operand_size(opcode, reader.rest()));
      }
    }
    moved_.back() = result_.size();
  }

  void rewrite_switch(ByteReader& reader, std::uint32_t at, bool is_table) {
    reader.take(3 - at % 4);
    result_.resize((result_.size() + 3) / 4 * 4);
    jump(at, reader.number(4), 4);
    ByteReader head(reader.take(is_table ? 8 : 4));
    result_ += head.rest();
    const std::uint32_t first = head.number(4);
    for (std::uint32_t left = is_table ? head.number(4) - first + 1 : first; left > 0; --left) {
      if (!is_table) result_ += reader.take(4);
      jump(at, reader.number(4), 4);
    }
  }

  void jump(std::uint32_t from, std::uint32_t distance, std::size_t width) {
    append_number(result_, moved(from + distance) - moved(from), width);
  }

  std::string_view code_;
  std::uint32_t shift_;
  std::vector<std::uint32_t> moved_;
  std::string result_;
};

// The body of a Code attribute, without line numbers or stack maps.
std::string shifted_code(std::string_view body, std::uint32_t shift) {
  ByteReader reader(body);
  std::string result(reader.take(4));
  const Relocation relocation(reader.take(reader.number(4)), shift);
  append_number(result, relocation.code().size(), 4);
  result += relocation.code();
  const std::uint32_t handlers = reader.number(2);
  append_number(result, handlers, 2);
  for (std::uint32_t handler = 0; handler < handlers; ++handler) {
    for (int offset = 0; offset < 3; ++offset) append_number(result, relocation.moved(reader.number(2)), 2);
    const std::uint32_t caught = reader.number(2);
    append_number(result, caught == 0 ? 0 : caught + shift, 2);
  }
  append_number(result, 0, 2);
  return result;
}

std::uint32_t index_of(const ClassOutline& outline, std::string_view text) {
  const auto is_it = [&](const PoolEntry& entry) { return entry.tag == PoolTag::text && entry.bytes == text; };
  return std::ranges::find_if(outline.pool, is_it) - outline.pool.begin();
}

}  // namespace

std::string patched(std::string_view original, std::string_view patch) {
  const ClassOutline base(original, "the JDK");
  const ClassOutline changes(patch, "a patch");
  const std::uint32_t shift = base.pool.size() - 1;
  std::vector<std::string> methods;
  methods.reserve(base.methods.size() + changes.methods.size());
  for (const MemberOutline& method : base.methods) methods.emplace_back(method.bytes);

  for (const MemberOutline& change : changes.methods) {
    if (change.code.empty() || (change.name == "<init>" && (change.flags & MemberOutline::public_flag) == 0)) continue;
    const MemberOutline* old = base.find_method(change.name, plain_name(change.descriptor));
    constexpr std::uint32_t bodiless = MemberOutline::native_flag | MemberOutline::abstract_flag;
    std::string method;
    append_number(method, (old != nullptr ? old->flags : change.flags) & ~bodiless, 2);
    for (const std::string_view text : {change.name, change.descriptor}) {
      append_number(method, index_of(changes, text) + shift, 2);
    }
    append_number(method, 1, 2);
    append_number(method, index_of(changes, "Code") + shift, 2);
    const std::string code = shifted_code(change.code, shift);
    append_number(method, code.size(), 4);
    method += code;
    if (old == nullptr) {
      methods.push_back(std::move(method));
      continue;
    }
    std::swap(methods[old - base.methods.data()], method);
    if (const std::string kept = std::string(change.name).append(original_suffix);
        changes.find_method(kept, change.descriptor) != nullptr) {
      std::string name;
      append_number(name, index_of(changes, kept) + shift, 2);
      methods.push_back(method.replace(2, 2, name));
    }
  }

  std::string result(original.substr(0, 8));
  append_number(result, shift + changes.pool.size(), 2);
  result.append(base.pool_bytes).append(shifted_pool(changes, shift)).append(base.before_methods);
  append_number(result, methods.size(), 2);
  for (const std::string& method : methods) result += method;
  return result.append(base.after_methods);
}

std::string without_patch_names(std::string_view bytes) {
  const ClassOutline outline(bytes, "a patch");
  return std::string(bytes.substr(0, 10))
      .append(shifted_pool(outline, 0))
      .append(bytes, 10 + outline.pool_bytes.size());
}

}  // namespace hanrei::java::input
