#pragma once

// These take the rows of a backend's lists of functions: (member, symbol) for one of the
// `EntryPoints`, and (member, symbol, result, parameters...) for one of its own.

// NOLINTBEGIN(bugprone-macro-parentheses): declarations and members.
#define CROSSLANE_DECLARE_FUNCTION(member, symbol, Result, ...) \
  Result (*member)(__VA_ARGS__) = nullptr;

// These two need a `SharedLibrary` called `library`, and the table as `calls` or `own`.
#define CROSSLANE_BIND_ENTRY_POINT(member, symbol) library.bind(calls.member, #symbol);
#define CROSSLANE_BIND_FUNCTION(member, symbol, ...) library.bind(own.member, #symbol);
// NOLINTEND(bugprone-macro-parentheses)
