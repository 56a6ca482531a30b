#pragma once

// The functions of OpenCL that the backend uses.

// clang-format off
#define CROSSLANE_OPENCL_FUNCTIONS(X)                                                      \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo)            \
  X(clCreateContext) X(clReleaseContext) X(clCreateCommandQueue) X(clReleaseCommandQueue)  \
  X(clCreateBuffer) X(clReleaseMemObject) X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject) \
  X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer)                    \
  X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) X(clEnqueueCopyBufferRect)        \
  X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clBuildProgram)              \
  X(clGetProgramInfo) X(clGetProgramBuildInfo) X(clReleaseProgram) X(clCreateKernel)       \
  X(clReleaseKernel) X(clSetKernelArg) X(clEnqueueNDRangeKernel)                           \
  X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList) X(clWaitForEvents)        \
  X(clGetEventProfilingInfo) X(clReleaseEvent) X(clFlush) X(clFinish)                      \
  X(clGetMemObjectInfo) X(clGetCommandQueueInfo) X(clGetContextInfo) X(clRetainMemObject)  \
  X(clRetainCommandQueue) X(clRetainContext)
// clang-format on
