#pragma once

// The whole core. File formats are opt-in: see io/.

#include <tubal/algebra/inverse.hpp>
#include <tubal/algebra/least_squares.hpp>
#include <tubal/algebra/norms.hpp>
#include <tubal/algebra/product.hpp>
#include <tubal/algebra/qr.hpp>
#include <tubal/algebra/randomized_svd.hpp>
#include <tubal/algebra/spectrum.hpp>
#include <tubal/algebra/svd.hpp>
#include <tubal/algebra/symmetric_eigen.hpp>
#include <tubal/algebra/tensor.hpp>
#include <tubal/algebra/transpose.hpp>
#include <tubal/core/progress.hpp>
#include <tubal/core/view.hpp>
#include <tubal/learn/accumulator.hpp>
#include <tubal/learn/batches.hpp>
#include <tubal/learn/class_accumulator.hpp>
#include <tubal/learn/cluster.hpp>
#include <tubal/learn/features.hpp>
#include <tubal/learn/kmeans.hpp>
#include <tubal/learn/learned_transform.hpp>
#include <tubal/learn/local_classifier.hpp>
#include <tubal/learn/metrics.hpp>
#include <tubal/learn/nearest_classifier.hpp>
#include <tubal/learn/projection.hpp>
#include <tubal/learn/residual_classifier.hpp>
#include <tubal/restore/complete.hpp>
#include <tubal/restore/robust_pca.hpp>
#include <tubal/transform/dct.hpp>
#include <tubal/transform/fft.hpp>
#include <tubal/transform/matrix_transform.hpp>
#include <tubal/transform/multi_axis.hpp>
#include <tubal/transform/policy.hpp>
