#pragma once

// The only code that calls MPI. Link tubal::mpi.

#include <tubal/core/detail/process_group.hpp>
#include <tubal/core/progress.hpp>

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <exception>
#include <initializer_list>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace tubal::inline TUBAL_BUILD::detail {

/// The ranks of a communicator, for the length of one collective call.
///
/// Every exchange begins with a roll call. A rank that has failed answers the next one with its
/// message, and all ranks then throw that: so none waits for a rank that will never come.
class Ranks {
public:
    explicit Ranks(MPI_Comm communicator) {
        require_success({MPI_Comm_rank(communicator, &rank_), MPI_Comm_size(communicator, &size_)});
        // So that no message of the user's is taken for ours.
        require_success({MPI_Comm_dup(communicator, &own_)});
    }
    Ranks(const Ranks&) = delete;
    Ranks(Ranks&&) = delete;
    Ranks& operator=(const Ranks&) = delete;
    Ranks& operator=(Ranks&&) = delete;
    ~Ranks() { MPI_Comm_free(&own_); }

    int rank() const { return rank_; }
    int size() const { return size_; }

    /// Returns what job() does, or throws on every rank what the lowest failing one threw.
    template <class Job>
    auto run(Job job) const {
        try {
            if constexpr (std::is_void_v<decltype(job())>) {
                job();
                roll_call();
            } else {
                auto result = job();
                roll_call();
                return result;
            }
        } catch (...) {
            if (!has_failed_) {
                roll_call(failure_in_flight());
            }
            throw;
        }
    }

    ProcessGroup processes() const {
        return {rank_, size_, [this](std::span<double> values) { reduce(values, MPI_SUM); }};
    }

    /// Goes through rank 0, because MPI_Allreduce need not give every rank the same bits.
    void reduce(std::span<double> values, MPI_Op operation) const {
        roll_call();
        for_each_piece(values, [&](double* piece, int size) {
            require_success(
                {MPI_Reduce(rank_ == 0 ? MPI_IN_PLACE : piece, rank_ == 0 ? piece : nullptr, size,
                            MPI_DOUBLE, operation, 0, own_),
                 MPI_Bcast(piece, size, MPI_DOUBLE, 0, own_)});
        });
    }

    void broadcast(std::vector<double>& values, int root) const {
        roll_call();
        std::uint64_t length = values.size();
        require_success({MPI_Bcast(&length, 1, MPI_UINT64_T, root, own_)});
        values.resize(length);
        roll_call();
        for_each_piece(values, [&](double* piece, int size) {
            require_success({MPI_Bcast(piece, size, MPI_DOUBLE, root, own_)});
        });
    }

    /// One round of a reduction: each rank that is an odd multiple of `distance` sends `values` to
    /// the rank so far below, which returns them.
    std::vector<double> pass_down(std::vector<double> values, int distance) const {
        const int to = rank_ % (2 * distance) == distance ? rank_ - distance : MPI_PROC_NULL;
        const int from = rank_ % (2 * distance) == 0 && rank_ + distance < size_ ? rank_ + distance
                                                                                 : MPI_PROC_NULL;
        roll_call();
        const std::uint64_t sent = values.size();
        std::uint64_t length = 0;
        require_success({MPI_Sendrecv(&sent, 1, MPI_UINT64_T, to, 0, &length, 1, MPI_UINT64_T, from,
                                      0, own_, MPI_STATUS_IGNORE)});
        std::vector<double> received(length);
        roll_call();
        for_each_piece(values, [&](double* piece, int size) {
            require_success({MPI_Send(piece, size, MPI_DOUBLE, to, 0, own_)});
        });
        for_each_piece(received, [&](double* piece, int size) {
            require_success({MPI_Recv(piece, size, MPI_DOUBLE, from, 0, own_, MPI_STATUS_IGNORE)});
        });
        return received;
    }

private:
    enum class Kind : std::uint8_t { none, argument, overflow, cancelled, other };

    struct Failure {
        Kind kind = Kind::none;
        std::array<char, 1000> message{};
    };

    static Failure failure_in_flight() {
        const auto failure = [](Kind kind, std::string_view text) {
            Failure result{kind};
            text.copy(result.message.data(), result.message.size() - 1);
            return result;
        };
        try {
            throw;
        } catch (const std::invalid_argument& error) {
            return failure(Kind::argument, error.what());
        } catch (const std::overflow_error& error) {
            return failure(Kind::overflow, error.what());
        } catch (const Cancelled& error) {
            return failure(Kind::cancelled, error.what());
        } catch (const std::exception& error) {
            return failure(Kind::other, error.what());
        } catch (...) {
            return failure(Kind::other, "an unknown exception");
        }
    }

    /// MPI returns its errors under MPI_ERRORS_RETURN. The calls in the list are all made, in
    /// order, so that this rank is still in step with the others at the next roll call.
    static void require_success(std::initializer_list<int> statuses) {
        for (const int status : statuses) {
            if (status != MPI_SUCCESS) {
                std::array<char, MPI_MAX_ERROR_STRING> cause{};
                int length = 0;
                MPI_Error_string(status, cause.data(), &length);
                throw std::runtime_error(join("tubal::mpi: a call of MPI failed: ", cause.data()));
            }
        }
    }

    void roll_call() const { roll_call(Failure()); }
    void roll_call(Failure failure) const;

    /// MPI counts in int.
    template <class Action>
    static void for_each_piece(std::span<double> values, Action action) {
        constexpr std::size_t most = std::size_t{1} << 27U;
        for (std::size_t first = 0; first < values.size(); first += most) {
            action(&values[first], static_cast<int>(std::min(most, values.size() - first)));
        }
    }

    MPI_Comm own_ = MPI_COMM_NULL;
    int rank_ = 0;
    int size_ = 1;
    mutable bool has_failed_ = false;
};

inline void Ranks::roll_call(Failure failure) const {
    int lowest = failure.kind == Kind::none ? size_ : rank_;
    const int status = MPI_Allreduce(MPI_IN_PLACE, &lowest, 1, MPI_INT, MPI_MIN, own_);
    if (status == MPI_SUCCESS && lowest == size_) {
        return;
    }
    has_failed_ = true;
    require_success({status});
    require_success({MPI_Bcast(&failure, sizeof failure, MPI_BYTE, lowest, own_)});
    const std::string message = join(failure.message.data(), " (on rank ", lowest, ')');
    switch (failure.kind) {
    case Kind::argument: throw std::invalid_argument(message);
    case Kind::overflow: throw std::overflow_error(message);
    case Kind::cancelled: throw Cancelled(message);
    default: throw std::runtime_error(message);
    }
}

} // namespace tubal::inline TUBAL_BUILD::detail
