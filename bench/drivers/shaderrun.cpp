// shaderrun PASSES FILE... compiles GLSL shaders to SPIR-V with glslang,
// and prints how many compiled and a checksum of their code.
#include <cstdint>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <string>
#include <vector>

#include "SPIRV/GlslangToSpv.h"
#include "glslang/Public/ResourceLimits.h"
#include "glslang/Public/ShaderLang.h"

namespace {

const std::map<std::string, EShLanguage> stageByExtension = {
    {".vert", EShLangVertex}, {".frag", EShLangFragment}, {".comp", EShLangCompute}};

// Gives no code for a shader that glslang rejects.
std::vector<unsigned> compile(EShLanguage stage, const char *source) {
  glslang::TShader shader(stage);
  shader.setStrings(&source, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
  shader.setAutoMapBindings(true);
  shader.setAutoMapLocations(true);

  const auto rules = EShMessages(EShMsgSpvRules | EShMsgVulkanRules);
  glslang::TProgram program;
  program.addShader(&shader);
  std::vector<unsigned> code;
  if (shader.parse(GetDefaultResources(), 450, false, rules) && program.link(rules) &&
      program.mapIO())
    glslang::GlslangToSpv(*program.getIntermediate(stage), code);
  return code;
}

} // namespace

int main(int argc, char **argv) {
  if (argc < 3) {
    std::cerr << "usage: shaderrun PASSES FILE...\n";
    return 2;
  }
  std::vector<std::pair<EShLanguage, std::string>> shaders;
  for (const std::string path : std::vector<char *>(argv + 2, argv + argc)) {
    std::ifstream file(path);
    const auto stage = stageByExtension.find(path.substr(path.size() > 5 ? path.size() - 5 : 0));
    if (!file || stage == stageByExtension.end()) {
      std::cerr << path << ": not a readable .vert, .frag or .comp file\n";
      return 2;
    }
    shaders.emplace_back(stage->second, std::string(std::istreambuf_iterator<char>(file), {}));
  }

  glslang::InitializeProcess();
  std::uint64_t compiled = 0, checksum = 0;
  for (int passes = std::stoi(argv[1]); passes > 0; passes--) {
    for (const auto &[stage, source] : shaders) {
      const std::vector<unsigned> code = compile(stage, source.c_str());
      compiled += !code.empty();
      for (const unsigned word : code)
        checksum = checksum * 31 + word;
    }
  }
  std::cout << compiled << ' ' << std::hex << checksum << '\n';
  return 0;
}
