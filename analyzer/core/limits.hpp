#pragma once

// Bounds on the input, each far above any real app. docs/inputs.md states them for users.

#include <cstdint>

namespace premain::limits {

constexpr std::uint64_t slices = 64;
constexpr std::uint64_t load_command_bytes = 1 << 20;
constexpr std::uint64_t segments = 255;
constexpr std::uint64_t sections = 1024;
/// Entries in one image's +load lists and initializer sections.
constexpr std::uint64_t list_entries = 200'000;
/// Entries in one image's class or category list.
constexpr std::uint64_t classes = 2'000'000;
/// A class and its ancestors.
constexpr std::uint64_t lineage = 256;
constexpr std::uint64_t objc_name_bytes = 4096;
constexpr std::uint64_t symbol_bytes = 16384;

constexpr std::uint64_t images = 4096;
constexpr std::uint64_t launches = 256;
/// Paths tried in search of one launch's libraries.
constexpr std::uint64_t search_paths = 500'000;
/// Bundles within bundles, and folders or zips around the input.
constexpr unsigned nesting = 8;
constexpr unsigned symlinks = 40;
/// The search of a folder of SDKs. What lies past one of these is a gap.
constexpr std::uint64_t sdk_folder_entries = 500'000;
constexpr unsigned sdk_folder_depth = 32;

constexpr std::uint64_t archive_members = 100'000;
constexpr std::uint64_t zip_members = 1'000'000;
constexpr std::uint64_t zip_path_depth = 64;
constexpr std::uint64_t zip_path_bytes = 4096;
constexpr std::uint64_t zip_member_bytes = std::uint64_t{4} << 30;
constexpr std::uint64_t zip_inflated_bytes = std::uint64_t{12} << 30;
constexpr std::uint64_t plist_bytes = 16 << 20;
constexpr std::uint64_t text_stub_bytes = 64 << 20;

/// Reading machine code. What lies past one of these is a loss of its event; nothing is refused.
constexpr std::uint64_t steps_per_event = 200'000;
/// What one event's summaries may cover. Past it, unread code may have written any global.
constexpr std::uint64_t summarised_instructions = 1'000'000;
/// The words of globals and constants that an event's escaping pointers are followed through.
constexpr std::uint64_t escaped_words = 1'000'000;
/// The events of one image that may reach a bound before its later ones get a tenth of these three.
constexpr std::uint64_t events_at_a_bound = 8;
/// For all that one event leaves for later. No one block or thread gets more than a quarter.
constexpr std::uint64_t deferred_steps = 40'000;
constexpr unsigned call_depth = 96;
/// The functions, objects or strings that one value can be known to be one of.
constexpr std::uint64_t values_in_a_set = 24;
/// Iterations of a loop that are read one by one. The rest are read as one.
constexpr unsigned counted_iterations = 1024;
/// The +initializes of a class and its ancestors that are read again for an event, to learn what it
/// would do if it ran first.
constexpr std::uint64_t lineage_if_first = 32;
/// The events whose dlopen changes the order.
constexpr unsigned opening_rounds = 32;
/// The calls of one entry point after main() that are told apart, and the instructions for all.
constexpr std::uint64_t calls_of_an_entry_point = 512;
constexpr std::uint64_t steps_per_entry_point = 50 * steps_per_event;
/// How much of the code nearest to main() is searched for a call that opens a library.
constexpr std::uint64_t instructions_near_main = 20'000;

}  // namespace premain::limits
