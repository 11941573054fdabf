#pragma once

namespace premain::cli {

/// On Linux, asks for the heap in huge pages. Faulting it in 4 KB at a time is a tenth of the run
/// on a large app.
void prepare_heap();

}  // namespace premain::cli
