#include "report/html/projection.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "aq/core/random.hpp"
#include "validate/moments.hpp"

namespace aq {
namespace {

constexpr std::size_t most_landmarks = 200;
constexpr std::size_t power_rounds = 200;
/// An axis whose eigenvalue is smaller is rounding noise.
constexpr double least_eigenvalue = 1e-6;

using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// For each point, its products with the landmarks about their centre, as their distances imply.
Matrix scalar_products(const Metric& metric, const Points& points, RowSpan landmarks) {
  const Points targets = points.select(landmarks);
  Matrix products(points.size(), Vector(landmarks.size()));
  std::vector<float> distances(landmarks.size());
  for (std::size_t point = 0; point < points.size(); ++point) {
    metric.distances(points, point, targets, distances);
    Vector& row = products[point];
    std::ranges::transform(distances, row.begin(), [](double d) { return -d * d / 2; });
    const double centre = mean(row);
    for (double& product : row) product -= centre;
  }
  for (std::size_t column = 0; column < landmarks.size(); ++column) {
    double centre = 0;
    for (const Row landmark : landmarks) centre += products[landmark][column];
    for (Vector& row : products) row[column] -= centre / static_cast<double>(landmarks.size());
  }
  return products;
}

/// Takes the eigenvector of the largest eigenvalue out of a symmetric matrix, by power iteration,
/// and returns it over the root of that value.
Vector take_axis(Matrix& matrix, Random& random) {
  // Distances that no Euclidean space has give negative eigenvalues; the shift lifts them above 0.
  double shift = 0;
  for (const Vector& row : matrix) shift += dot(row, row);
  shift = std::sqrt(shift) + least_eigenvalue;

  Vector axis(matrix.size());
  std::ranges::generate(axis, [&] { return random.unit() - 0.5; });
  Vector image(axis.size());
  double length = 0;
  for (std::size_t round = 0; round < power_rounds; ++round) {
    for (std::size_t i = 0; i < axis.size(); ++i) image[i] = dot(matrix[i], axis) + shift * axis[i];
    length = std::sqrt(dot(image, image));
    for (std::size_t i = 0; i < axis.size(); ++i) axis[i] = image[i] / length;
  }
  const double eigenvalue = length - shift;
  for (std::size_t i = 0; i < axis.size(); ++i) {
    for (std::size_t j = 0; j < axis.size(); ++j) matrix[i][j] -= eigenvalue * axis[i] * axis[j];
  }
  for (double& part : axis) part = eigenvalue < least_eigenvalue ? 0 : part / std::sqrt(eigenvalue);
  return axis;
}

}  // namespace

std::vector<std::array<double, 2>> project(const Metric& metric, const Points& points) {
  Random random(1);
  RowList landmarks = first_rows(points.size());
  random.shuffle(landmarks);
  landmarks.resize(std::min(landmarks.size(), most_landmarks));

  const Matrix products = scalar_products(metric, points, landmarks);
  Matrix among_landmarks;
  for (const Row landmark : landmarks) among_landmarks.push_back(products[landmark]);
  const Vector first = take_axis(among_landmarks, random);
  const Vector second = take_axis(among_landmarks, random);

  std::vector<std::array<double, 2>> places(points.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    places[i] = {dot(products[i], first), dot(products[i], second)};
  }
  return places;
}

}  // namespace aq
