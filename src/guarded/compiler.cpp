#include "guarded/compiler.hpp"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Pass.h>
#include <llvm/Support/TargetSelect.h>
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

std::unique_ptr<llvm::orc::LLJIT> start_jit() {
  static const bool failed = llvm::InitializeNativeTarget() || llvm::InitializeNativeTargetAsmPrinter();
  auto machine = value_of(llvm::orc::JITTargetMachineBuilder::detectHost());
  if (failed || !machine) return nullptr;
  machine->setCodeGenOptLevel(llvm::CodeGenOptLevel::Less);
  auto jit = value_of(llvm::orc::LLJITBuilder()
                          .setJITTargetMachineBuilder(*machine)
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

Seconds estimate_compile_time(const Bytecode& bytecode) {
  constexpr Seconds start{0.005};
  constexpr Seconds per_instruction{20e-6};
  std::size_t instructions = 0;
  for (const Routine& routine : bytecode.routines) instructions += routine.code.size();
  return start + (per_instruction * static_cast<double>(instructions));
}

std::unique_ptr<NativeCode> compile(const Bytecode& bytecode, const std::function<bool()>& cancelled) {
  const std::shared_ptr jit = start_jit();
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
