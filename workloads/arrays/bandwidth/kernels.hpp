#pragma once

#include <crosslane/crosslane.hpp>

namespace crosslane::workloads::bandwidth {

template <class T>
void copy_item(Out<T> out, In<T> a) {
  const auto i = item();
  out[i] = a[i];
}

template <class T>
void scale_item(Out<T> out, In<T> a, Value<T> constant) {
  const auto i = item();
  out[i] = constant * a[i];
}

template <class T>
void add_item(Out<T> out, In<T> a, In<T> b) {
  const auto i = item();
  out[i] = a[i] + b[i];
}

template <class T>
void add_constant_item(Out<T> out, In<T> a, Value<T> constant) {
  const auto i = item();
  out[i] = a[i] + constant;
}

template <class T>
void triad_item(Out<T> out, In<T> a, In<T> b, Value<T> constant) {
  const auto i = item();
  out[i] = a[i] + constant * b[i];
}

}  // namespace crosslane::workloads::bandwidth
