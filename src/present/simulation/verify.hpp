#pragma once

#include "gegen/verify.hpp"

namespace gegen::present {

[[nodiscard]] Result present(const VerifyTheoryResult& answer);
[[nodiscard]] Result present(const VerifyRunsRequest& request, const VerifyRunsResult& answer);

[[nodiscard]] const char* verdict_word(Verdict verdict);
/// It appends the rows to the list too.
[[nodiscard]] Table table_of_checks(const std::string& title,
                                    const std::vector<JudgedCheck>& checks, Node& list);
/// Its line stands under the heading.
void add_verdict(const Verification& answer, Result& result);

}  // namespace gegen::present
