#include "guarded/compiler.hpp"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Pass.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/Scalar.h>
#include <llvm/Transforms/Utils.h>

#include "guarded/llvm_translation.hpp"

namespace hanrei::guarded {
namespace {

// Small modules bound LLVM's memory, and the time until a cancellation is noticed.
constexpr std::size_t instructions_per_module = 1500;

template <typename T>
std::optional<T> value_of(llvm::Expected<T> expected) {
  if (expected) return std::move(*expected);
  llvm::consumeError(expected.takeError());
  return std::nullopt;
}

std::unique_ptr<llvm::orc::LLJIT> start_jit(Tier tier) {
  static const bool failed = llvm::InitializeNativeTarget() || llvm::InitializeNativeTargetAsmPrinter();
  if (failed) return nullptr;
  // For the plain processor: the steps have no use for vector units, and LLVM's passes for them take time.
  llvm::orc::JITTargetMachineBuilder machine{llvm::Triple(llvm::sys::getProcessTriple())};
  machine.setCodeGenOptLevel(tier == Tier::quick ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Less);
  auto jit = value_of(llvm::orc::LLJITBuilder()
                          .setJITTargetMachineBuilder(machine)
                          .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                          .create());
  return jit ? std::move(*jit) : nullptr;
}

// The bodies are short and branchy: the full pipeline takes much longer and gains next to nothing.
void optimize(llvm::Module& module) {
  llvm::legacy::FunctionPassManager passes(&module);
  passes.add(llvm::createPromoteMemoryToRegisterPass());
  passes.add(llvm::createEarlyCSEPass());
  passes.add(llvm::createCFGSimplificationPass());
  passes.doInitialization();
  for (llvm::Function& function : module) passes.run(function);
  passes.doFinalization();
}

}  // namespace

// A search that has run for some time is likely to run as long again. Quick code then saves about two thirds of
// that time, and optimised code a seventh of what is left.
Seconds time_to_pay(const Bytecode& bytecode, Tier tier) {
  constexpr Seconds start{0.004};
  double instructions = 0;
  for (const Routine& routine : bytecode.routines) instructions += static_cast<double>(routine.code.size());
  return tier == Tier::quick ? start + (instructions * Seconds(4e-6)) : 7 * (start + (instructions * Seconds(25e-6)));
}

std::unique_ptr<NativeCode> compile(const Bytecode& bytecode, Tier tier, const std::function<bool()>& cancelled) {
  const std::shared_ptr jit = start_jit(tier);
  if (!jit) return nullptr;
  auto native = std::make_unique<NativeCode>(NativeCode{{}, jit});
  while (native->routines.size() < bytecode.routines.size()) {
    if (cancelled()) return nullptr;
    auto context = std::make_unique<llvm::LLVMContext>();
    auto module = std::make_unique<llvm::Module>("steps", *context);
    module->setDataLayout(jit->getDataLayout());
    std::size_t end = native->routines.size();
    for (std::size_t size = 0; end < bytecode.routines.size() && size < instructions_per_module; ++end) {
      translate(bytecode, end, *module);
      size += bytecode.routines[end].code.size();
    }
    optimize(*module);
    if (llvm::errorToBool(jit->addIRModule({std::move(module), std::move(context)}))) return nullptr;
    while (native->routines.size() < end) {
      const auto address = value_of(jit->lookup(routine_name(native->routines.size())));
      if (!address) return nullptr;
      native->routines.push_back(address->toPtr<NativeRoutine>());
    }
  }
  return native;
}

}  // namespace hanrei::guarded
