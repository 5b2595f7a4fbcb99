#pragma once

// The variables within structs and cells, under the paths that MATLAB gives them.

#include <tubal/core/detail/error.hpp>

#include <matio.h>

#include <functional>
#include <span>
#include <string>

namespace tubal::inline TUBAL_BUILD::detail {

using MatVisitor = std::function<void(const std::string& path, const matvar_t& variable)>;

/// Calls visit() on all that `variable` holds, at any depth: name.field, name(2).field or name{3}.
inline void for_each_nested(const std::string& name, const matvar_t& variable,
                            const MatVisitor& visit) {
    const bool is_struct = variable.class_type == MAT_C_STRUCT;
    if ((!is_struct && variable.class_type != MAT_C_CELL) || variable.data == nullptr ||
        name.size() > 1000) {
        return;
    }
    const std::span parts(static_cast<const matvar_t* const*>(variable.data),
                          variable.nbytes / sizeof(void*));
    const std::size_t fields =
        is_struct ? Mat_VarGetNumberOfFields(detail::c_pointer<matvar_t>(&variable)) : 1;
    char* const* const names = is_struct ? Mat_VarGetStructFieldnames(&variable) : nullptr;
    for (std::size_t i = 0; i < parts.size() && fields > 0; ++i) {
        if (parts[i] == nullptr ||
            (is_struct && (names == nullptr || names[i % fields] == nullptr))) {
            continue;
        }
        const std::string element = parts.size() > fields ? join('(', (i / fields) + 1, ')') : "";
        const std::string path = is_struct
                                     ? join(name, element, '.', std::string(names[i % fields]))
                                     : join(name, '{', i + 1, '}');
        visit(path, *parts[i]);
        for_each_nested(path, *parts[i], visit);
    }
}

} // namespace tubal::inline TUBAL_BUILD::detail
