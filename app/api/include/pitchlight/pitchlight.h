/* Pitchlight's C interface. docs/using/library.md describes it.
 *
 * No function throws, and none changes the calling thread's CUDA device or context. Any thread may call, but
 * only one at a time with the same renderer. */
#ifndef PITCHLIGHT_H
#define PITCHLIGHT_H

/* NOLINTBEGIN: this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum {
  PITCHLIGHT_OK,
  PITCHLIGHT_BAD_INPUT,
  PITCHLIGHT_BAD_USAGE,
  PITCHLIGHT_OUT_OF_MEMORY,
  PITCHLIGHT_DEVICE_FAILED,
  PITCHLIGHT_CANCELLED
} pitchlight_status;

/* Why this thread's last call failed. It lasts until the thread's next call. */
const char* pitchlight_last_error(void);

typedef enum {
  PITCHLIGHT_UINT8,
  PITCHLIGHT_INT8,
  PITCHLIGHT_UINT16,
  PITCHLIGHT_INT16,
  PITCHLIGHT_UINT32,
  PITCHLIGHT_INT32,
  PITCHLIGHT_FLOAT32,
  PITCHLIGHT_FLOAT64,
  PITCHLIGHT_UINT64,
  PITCHLIGHT_INT64,
  PITCHLIGHT_FLOAT16,
  PITCHLIGHT_BFLOAT16
} pitchlight_type;

typedef enum {
  PITCHLIGHT_HOST_OR_DEVICE, /* CUDA is asked which. */
  PITCHLIGHT_HOST,
  PITCHLIGHT_DEVICE,
  PITCHLIGHT_CUDA_ARRAY, /* `data` is a cudaArray_t, which gives the type and the shape. */
  PITCHLIGHT_LAZY        /* `read` gives the voxels. */
} pitchlight_memory;

enum { PITCHLIGHT_MOST_AXES = 5 };

/* Start from all zeros. The lists go from the slowest axis to the fastest, as a NumPy shape does. */
typedef struct {
  const void* data;
  pitchlight_memory memory;
  pitchlight_type type;
  int rank;
  int64_t shape[PITCHLIGHT_MOST_AXES];
  int64_t strides[PITCHLIGHT_MOST_AXES]; /* Bytes. They may be 0 or negative. */
  const char* axes;                      /* As --axes. With NULL, three axes are z, y and x. */
  void* stream; /* The cudaStream_t that last wrote device memory. It is waited for. */

  const double* index_to_world; /* NULL, or 16 numbers row by row, from (x, y, z, 1) of a voxel. */
  int in_millimetres;
  int patient_oriented; /* The world is LPS. */

  /* Fills `out` with a tightly packed box, and returns 0. It gets `data`, and is called from any thread. */
  int (*read)(const void* data, const int64_t* start, const int64_t* shape, void* out);
  int64_t chunk[PITCHLIGHT_MOST_AXES]; /* The boxes that `read` is asked for. */
} pitchlight_array;

/* The words of a command line, without the program and the command. Where they name a file, "array:N" stands
 * for arrays[N]. Their voxels must stay where they are until the call has returned, or else until its
 * renderer or viewer is closed. */
typedef struct {
  const char* const* words;
  size_t word_count;
  const pitchlight_array* arrays;
  size_t array_count;
  const volatile int* cancel; /* NULL, or a flag that another thread may set to end the call early. */
} pitchlight_call;

/* The JSON says what the data is. */
typedef struct {
  const char* json;
  void* data[2];
} pitchlight_result;

void pitchlight_free(pitchlight_result* result);

/* Each does what the command of its name does. */
pitchlight_status pitchlight_render(const pitchlight_call* call);
pitchlight_status pitchlight_measure(const pitchlight_call* call, pitchlight_result** rows);
/* The data is `points` times 3 floats, and `triangles` times 3 uint32_t. */
pitchlight_status pitchlight_mesh(const pitchlight_call* call, pitchlight_result** mesh);
/* The data is the stored voxels, of `type` and `shape`: steps, channels, z, y and x. */
pitchlight_status pitchlight_read(const pitchlight_call* call, pitchlight_result** volume);

/* Draws any number of pictures from one upload, with no window. */
typedef struct pitchlight_renderer pitchlight_renderer;

pitchlight_status pitchlight_open(const pitchlight_call* call, pitchlight_renderer** renderer);
/* `changes` hold for this picture alone. The data is `height` times `width` pixels of red, green, blue and
 * alpha. */
pitchlight_status pitchlight_draw(pitchlight_renderer* renderer, const pitchlight_call* changes,
                                  pitchlight_result** picture);
/* The same into a writable uint8 array of height x width x 4, on the host or the device. */
pitchlight_status pitchlight_draw_into(pitchlight_renderer* renderer, const pitchlight_call* changes,
                                       const pitchlight_array* picture);
void pitchlight_close(pitchlight_renderer* renderer);

/* The window, on a thread of its own. A process can have one at a time. */
typedef struct pitchlight_viewer pitchlight_viewer;

/* Returns once the volume is on show. */
pitchlight_status pitchlight_view(const pitchlight_call* call, pitchlight_viewer** viewer);
/* Shows new voxels of the same shape and type. It copies them, so the array may change as soon as it returns.
 */
pitchlight_status pitchlight_update(pitchlight_viewer* viewer, const pitchlight_array* array);
/* Waits at most so long for the user to close the window, and says whether it is still open. */
pitchlight_status pitchlight_wait(pitchlight_viewer* viewer, double seconds, int* is_open);
void pitchlight_close_viewer(pitchlight_viewer* viewer);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
/* NOLINTEND */
#endif
