// starter fails: wrong-result
#include <judge.cuh>

void try_image(int rows, int cols) {
  if (!judge::begin_case("%d x %d", rows, cols)) return;
  const int out_rows = (rows + 1) / 2;
  const int out_cols = (cols + 1) / 2;
  const std::vector<int> image = judge::numbers<int>(rows * cols);
  std::vector<int> expected(out_rows * out_cols);
  for (int row = 0; row < 2 * out_rows; ++row) {
    for (int col = 0; col < 2 * out_cols; ++col) {
      const int from_row = row < rows ? row : rows - 1;
      const int from_col = col < cols ? col : cols - 1;
      expected[row / 2 * out_cols + col / 2] += image[from_row * cols + from_col];
    }
  }

  const judge::device_array<int> device_image(image);
  const judge::device_array<int> halved(out_rows * cols);
  const judge::device_array<int> out(expected.size());
  solve(stridewise::device_view<const int, 2>(device_image.data(), rows, cols),
        stridewise::device_view<int, 2>(halved.data(), out_rows, cols),
        stridewise::device_view<int, 2>(out.data(), out_rows, out_cols));
  judge::show("image", image, {rows, cols});
  judge::expect("out", expected, out.read(), {out_rows, out_cols});
}

int main() {
  try_image(4, 7);
  try_image(7, 5);
  try_image(10, 19);
  try_image(21, 18);
}
