#pragma once

// Needs matio: link tubal::mat.

#include <tubal/core/detail/lifetime.hpp>

#include <matio.h>

#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>

namespace tubal::inline TUBAL_BUILD::detail {

/// One thread's turn with matio and HDF5, which are not thread-safe and would print their errors.
class MatSession {
public:
    MatSession(const std::filesystem::path& path, bool for_writing, mat_ft version = MAT_FT_MAT5)
        : lock_(per_process<std::mutex, MatSession>()) {
        current() = this;
        // The message is a char* before matio 1.5.27, and a const char* since.
        Mat_LogInitFunc("tubal", [](int level, auto message) { take_message(level, message); });
        file_.reset(for_writing ? Mat_CreateVer(path.c_str(), nullptr, version)
                                : Mat_Open(path.c_str(), MAT_ACC_RDONLY));
    }
    MatSession(const MatSession&) = delete;
    MatSession(MatSession&&) = delete;
    MatSession& operator=(const MatSession&) = delete;
    MatSession& operator=(MatSession&&) = delete;
    ~MatSession() {
        file_.reset();
        current() = nullptr;
    }

    struct Free {
        void operator()(mat_t* file) const { Mat_Close(file); }
        void operator()(matvar_t* variable) const { Mat_VarFree(variable); }
    };

    using Variable = std::unique_ptr<matvar_t, Free>;

    mat_t* file() const { return file_.get(); }

    /// The first since the turn began.
    std::string& complaint() { return complaint_; }

private:
    static MatSession*& current() {
        thread_local MatSession* own = nullptr; // NOLINT(*-non-const-global-variables)
        return own;
    }

    /// matio has one log for the process, and no way to put the host's back. Messages about the
    /// host's own files go where matio sends them by default.
    static void take_message(int level, const char* message) {
        if (current() == nullptr) {
            std::fprintf(stderr, "matio: %s\n", message); // NOLINT(*-std-print): it must not throw
        } else if (level <= MATIO_LOG_LEVEL_WARNING && current()->complaint_.empty()) {
            current()->complaint_ = std::string(message, std::strcspn(message, "\n"));
        }
    }

    std::scoped_lock<std::mutex> lock_;
    std::string complaint_;
    std::unique_ptr<mat_t, Free> file_;
};

} // namespace tubal::inline TUBAL_BUILD::detail
