// An endless, deterministic mix of containers, virtual calls and exceptions.
#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

struct Rule {
  virtual ~Rule() = default;
  virtual unsigned apply(unsigned value) const = 0;
};

struct Scramble : Rule {
  unsigned apply(unsigned value) const override { return value * 2654435761u + 12345; }
};

struct Reject : Rule {
  unsigned apply(unsigned value) const override {
    if (value % 97 == 0) throw std::range_error(std::to_string(value));
    return value ^ value >> 13;
  }
};

int main() {
  std::vector<std::shared_ptr<Rule>> rules{std::make_shared<Scramble>(), std::make_shared<Reject>()};
  for (unsigned value = 1;; value++) {
    std::map<std::string, double> ordered;
    std::unordered_map<unsigned, std::string> hashed;
    std::vector<unsigned> seen;
    try {
      for (int i = 0; i < 60; i++) {
        for (auto rule : rules) value = rule->apply(value);
        ordered[std::to_string(value % 50)] += value / 3.0;
        hashed[value % 200] += ordered.begin()->first;
        seen.push_back(value);
      }
      std::sort(seen.begin(), seen.end());
      value += seen[7] + hashed.size();
    } catch (const std::exception &error) {
      value += std::stoul(error.what()) / 7;
    }
  }
}
