#include "guarded/llvm_translation.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include <map>

namespace hanrei::guarded {
namespace {

using llvm::BasicBlock;
using llvm::Value;

// Up to this width a successor is built in machine registers and stored once.
constexpr std::size_t most_register_words = 4;

class Translation {
 public:
  Translation(const Bytecode& bytecode, std::size_t routine, llvm::Module& module)
      : bytecode_(bytecode),
        routine_(bytecode.routines[routine]),
        module_(module),
        ir_(module.getContext()),
        integer_(ir_.getInt64Ty()),
        function_(declare(routine)),
        in_registers_(bytecode.state_words <= most_register_words) {}

  void translate() {
    entry_ = BasicBlock::Create(ir_.getContext(), "", function_);
    ir_.SetInsertPoint(entry_);
    count_ = ir_.CreateAlloca(integer_);
    ir_.CreateStore(function_->getArg(count_argument), count_);
    for (std::size_t word = 0; in_registers_ && word < bytecode_.state_words; ++word) {
      source_words_.push_back(read(element(integer_, function_->getArg(source_argument), number(word))));
      next_words_.push_back(ir_.CreateAlloca(integer_));
    }
    find_blocks();
    for (std::uint32_t address = 0; address < routine_.code.size(); ++address) {
      if (const auto block = blocks_.find(address); block != blocks_.end()) {
        if (is_open()) ir_.CreateBr(block->second);
        block->second->insertInto(function_);
        ir_.SetInsertPoint(block->second);
      }
      if (is_open()) translate(routine_.code[address]);
    }
  }

 private:
  enum Argument : std::uint8_t {
    source_argument,
    words_argument,
    labels_argument,
    count_argument,
    marks_argument,
    failures_argument
  };

  llvm::Function* declare(std::size_t routine) {
    llvm::Type* pointer = ir_.getPtrTy();
    auto callee = module_.getOrInsertFunction(routine_name(routine), integer_, pointer, pointer, pointer, integer_,
                                              pointer, pointer);
    auto* function = llvm::cast<llvm::Function>(callee.getCallee());
    function->setDoesNotThrow();
    for (const Argument argument : {source_argument, words_argument, labels_argument, marks_argument}) {
      function->addParamAttr(argument, llvm::Attribute::NoAlias);
    }
    return function;
  }

  void find_blocks() {
    const auto add = [&](std::uint32_t address) {
      if (!blocks_.contains(address)) blocks_[address] = BasicBlock::Create(ir_.getContext());
    };
    add(0);
    for (const Instruction& instruction : routine_.code) {
      if (instruction.checked || (instruction.code >= Code::if_equal && instruction.code <= Code::jump)) {
        add(instruction.target);
      }
    }
    for (const auto& table : routine_.jump_tables) {
      for (const std::uint32_t address : table) add(address);
    }
  }

  [[nodiscard]] bool is_open() const { return ir_.GetInsertBlock()->getTerminator() == nullptr; }

  void translate(const Instruction& i) {
    switch (i.code) {
      case Code::jump: ir_.CreateBr(blocks_.at(i.target)); break;
      case Code::select: select(i); break;
      case Code::move: set(i.a, get(i.b)); break;
      case Code::lookup: {
        Value* table = address_of(bytecode_.lookup_tables[i.target]->data());
        Value* entry = ir_.CreateLoad(ir_.getInt32Ty(), element(ir_.getInt32Ty(), table, get(i.b)));
        set(i.a, ir_.CreateSExt(entry, integer_));
        break;
      }
      case Code::load_source:
      case Code::load_next:
        set(i.a, ir_.CreateAnd(ir_.CreateLShr(word(i.code == Code::load_next, get(i.b)), get(i.c)), mask(i)));
        break;
      case Code::store: store(i); break;
      case Code::pass: break;
      case Code::begin: begin(); break;
      case Code::emit: emit(bytecode_.sites[i.target].label); break;
      case Code::fail: fail(i.target); break;
      case Code::accept: count_one(); break;
      case Code::mark: ir_.CreateStore(ir_.getInt8(i.bits), mark(i.target)); break;
      case Code::test_mark: set(i.a, ir_.CreateZExt(ir_.CreateLoad(ir_.getInt8Ty(), mark(i.target)), integer_)); break;
      case Code::call: call(i.target); break;
      case Code::stop: ir_.CreateRet(read(count_)); break;
      default:
        if (const Operator op = operator_of(i.code); is_comparison(op)) {
          jump_if(ir_.CreateICmp(predicate_of(op), get(i.b), get(i.c)), i.target);
        } else {
          set(i.a, arithmetic(i));
        }
    }
  }

  static llvm::CmpInst::Predicate predicate_of(Operator op) {
    switch (op) {
      case Operator::equal: return llvm::CmpInst::ICMP_EQ;
      case Operator::not_equal: return llvm::CmpInst::ICMP_NE;
      case Operator::less: return llvm::CmpInst::ICMP_SLT;
      case Operator::less_equal: return llvm::CmpInst::ICMP_SLE;
      case Operator::greater: return llvm::CmpInst::ICMP_SGT;
      default: return llvm::CmpInst::ICMP_SGE;
    }
  }

  Value* arithmetic(const Instruction& i) {
    Value* a = get(i.b);
    Value* b = get(i.c);
    const auto checked = [&](llvm::Intrinsic::ID operation, Value* second) {
      Value* pair = ir_.CreateBinaryIntrinsic(operation, a, second);
      jump_if(ir_.CreateExtractValue(pair, 1), i.target);
      return ir_.CreateExtractValue(pair, 0);
    };
    switch (i.code) {
      case Code::add: return i.checked ? checked(llvm::Intrinsic::sadd_with_overflow, b) : ir_.CreateAdd(a, b);
      case Code::subtract: return i.checked ? checked(llvm::Intrinsic::ssub_with_overflow, b) : ir_.CreateSub(a, b);
      case Code::multiply: return i.checked ? checked(llvm::Intrinsic::smul_with_overflow, b) : ir_.CreateMul(a, b);
      case Code::shift_left:
        return i.checked ? checked(llvm::Intrinsic::smul_with_overflow, ir_.CreateShl(number(1), b))
                         : ir_.CreateShl(a, b);
      case Code::shift_right: return ir_.CreateAShr(a, b);
      case Code::bit_and: return ir_.CreateAnd(a, b);
      case Code::bit_or: return ir_.CreateOr(a, b);
      case Code::bit_xor: return ir_.CreateXor(a, b);
      default: return division(i, a, b);
    }
  }

  Value* division(const Instruction& i, Value* a, Value* b) {
    const bool is_quotient = i.code == Code::divide;
    if (i.small) {
      a = ir_.CreateTrunc(a, ir_.getInt32Ty());
      b = ir_.CreateTrunc(b, ir_.getInt32Ty());
      return ir_.CreateZExt(is_quotient ? ir_.CreateUDiv(a, b) : ir_.CreateURem(a, b), integer_);
    }
    if (i.checked) {
      Value* is_least = ir_.CreateICmpEQ(a, number(std::numeric_limits<Integer>::min()));
      jump_if(ir_.CreateAnd(is_least, ir_.CreateICmpEQ(b, number(-1))), i.target);
    }
    return is_quotient ? ir_.CreateSDiv(a, b) : ir_.CreateSRem(a, b);
  }

  void jump_if(Value* condition, std::uint32_t target) {
    BasicBlock* rest = BasicBlock::Create(ir_.getContext(), "", function_);
    const bool is_failure = routine_.code[target].code == Code::fail;
    ir_.CreateCondBr(condition, blocks_.at(target), rest,
                     is_failure ? llvm::MDBuilder(ir_.getContext()).createUnlikelyBranchWeights() : nullptr);
    ir_.SetInsertPoint(rest);
  }

  void select(const Instruction& i) {
    const auto& table = routine_.jump_tables[i.target];
    llvm::SwitchInst* cases = ir_.CreateSwitch(get(i.b), blocks_.at(table.back()));
    for (std::size_t value = 0; value + 1 < table.size(); ++value) {
      if (table[value] != table.back()) cases->addCase(number(value), blocks_.at(table[value]));
    }
  }

  Value* successor() {
    return element(integer_, function_->getArg(words_argument),
                   ir_.CreateMul(read(count_), number(bytecode_.state_words)));
  }

  Value* word(bool of_next, Value* index) {
    if (!in_registers_)
      return read(element(integer_, of_next ? successor() : function_->getArg(source_argument), index));
    const auto at = [&](std::size_t k) { return of_next ? read(next_words_[k]) : source_words_[k]; };
    if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index)) return at(known->getZExtValue());
    Value* result = at(0);
    for (std::size_t k = 1; k < next_words_.size(); ++k) {
      result = ir_.CreateSelect(ir_.CreateICmpEQ(index, number(k)), at(k), result);
    }
    return result;
  }

  void store(const Instruction& i) {
    Value* index = get(i.b);
    Value* kept = ir_.CreateAnd(word(true, index), ir_.CreateNot(ir_.CreateShl(mask(i), get(i.c))));
    Value* changed = ir_.CreateOr(kept, ir_.CreateShl(get(i.a), get(i.c)));
    if (!in_registers_) ir_.CreateStore(changed, element(integer_, successor(), index));
    for (std::size_t k = 0; k < next_words_.size(); ++k) {
      Value* is_this = ir_.CreateICmpEQ(index, number(k));
      if (is_this == ir_.getFalse()) continue;
      ir_.CreateStore(is_this == ir_.getTrue() ? changed : ir_.CreateSelect(is_this, changed, read(next_words_[k])),
                      next_words_[k]);
    }
  }

  void begin() {
    const llvm::Align aligned(sizeof(engine::Word));
    if (!in_registers_) {
      ir_.CreateMemCpy(successor(), aligned, function_->getArg(source_argument), aligned,
                       bytecode_.state_words * sizeof(engine::Word));
    }
    for (std::size_t k = 0; k < next_words_.size(); ++k) ir_.CreateStore(source_words_[k], next_words_[k]);
  }

  void emit(Label label) {
    for (std::size_t k = 0; k < next_words_.size(); ++k) {
      ir_.CreateStore(read(next_words_[k]), element(integer_, successor(), number(k)));
    }
    ir_.CreateStore(ir_.getInt32(static_cast<std::uint32_t>(label)),
                    element(ir_.getInt32Ty(), function_->getArg(labels_argument), read(count_)));
    count_one();
  }

  void fail(std::uint32_t site) {
    auto* type = llvm::FunctionType::get(ir_.getVoidTy(), {ir_.getPtrTy(), ir_.getInt32Ty()}, false);
    ir_.CreateCall(type, address_of(&FailureList::add), {function_->getArg(failures_argument), ir_.getInt32(site)})
        ->addFnAttr(llvm::Attribute::Cold);
  }

  void call(std::size_t routine) {
    std::vector<Value*> arguments;
    for (llvm::Argument& argument : function_->args()) arguments.push_back(&argument);
    arguments[count_argument] = read(count_);
    ir_.CreateStore(ir_.CreateCall(declare(routine), arguments), count_);
  }

  void count_one() { ir_.CreateStore(ir_.CreateAdd(read(count_), number(1)), count_); }
  Value* mark(std::uint32_t id) { return element(ir_.getInt8Ty(), function_->getArg(marks_argument), number(id)); }
  Value* mask(const Instruction& i) { return number((engine::Word{1} << i.bits) - 1); }
  Value* element(llvm::Type* type, Value* array, Value* index) { return ir_.CreateInBoundsGEP(type, array, index); }
  Value* read(Value* address) { return ir_.CreateLoad(integer_, address); }
  llvm::ConstantInt* number(std::integral auto value) { return ir_.getInt64(static_cast<std::uint64_t>(value)); }
  Value* address_of(auto* pointer) {
    return ir_.CreateIntToPtr(number(reinterpret_cast<std::uintptr_t>(pointer)), ir_.getPtrTy());
  }

  Value* home_of(Register r) {
    Value*& home = registers_[r];
    if (home == nullptr) home = llvm::IRBuilder<>(entry_, entry_->begin()).CreateAlloca(integer_);
    return home;
  }
  Value* get(Register r) { return r < 0 ? number(bytecode_.constants[-1 - r]) : read(home_of(r)); }
  void set(Register r, Value* value) { ir_.CreateStore(value, home_of(r)); }

  const Bytecode& bytecode_;
  const Routine& routine_;
  llvm::Module& module_;
  llvm::IRBuilder<> ir_;
  llvm::Type* integer_;
  llvm::Function* function_;
  bool in_registers_;
  BasicBlock* entry_ = nullptr;
  Value* count_ = nullptr;
  std::vector<Value*> source_words_;
  std::vector<Value*> next_words_;
  std::map<Register, Value*> registers_;
  std::map<std::uint32_t, BasicBlock*> blocks_;
};

}  // namespace

std::string routine_name(std::size_t routine) { return "routine" + std::to_string(routine); }

void translate(const Bytecode& bytecode, std::size_t routine, llvm::Module& module) {
  Translation(bytecode, routine, module).translate();
}

}  // namespace hanrei::guarded
