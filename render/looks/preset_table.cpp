#include "render/looks/presets.hpp"

namespace pitchlight {

std::span<const Preset> presets() {  // NOLINT(readability-function-size): it is one table.
  using enum PresetScale;
  constexpr Lighting glossy{true, 0.22, 0.8, 0.3, 32}, matt{true, 0.3, 0.75, 0.08, 12};
  constexpr Lighting soft{true, 0.6, 0.5, 0.1, 16}, glowing{.shade = false};
  // clang-format off
  static const std::vector<Preset> table{
    {"ct-bone", "CT", "Bone", "Bone and metal alone.", hounsfield,
     {{150, 0xa8623c, 0}, {300, 0xe3c39a, 0.35}, {700, 0xf7ecd7, 0.85}, {1500, 0xffffff, 0.95}}, glossy},
    {"ct-skull", "CT", "Skull", "Dry, solid bone, made for the cinematic mode.", hounsfield,
     {{200, 0xcdb28a, 0}, {300, 0xe2cfab, 0.95}, {700, 0xeee2c8, 0.99}, {1500, 0xf8f4ea, 0.99}}, matt},
    {"ct-vessels", "CT", "Vessels", "Contrast-filled vessels in red, beside pale bone.", hounsfield,
     {{100, 0x6b0d0a, 0}, {190, 0xc8281e, 0.18}, {330, 0xef8a5a, 0.55}, {520, 0xf6e7cd, 0.8}, {1300, 0xffffff, 0.9}},
     glossy},
    {"ct-tissue", "CT", "Tissue", "Muscle and organs, with bone showing through.", hounsfield,
     {{-60, 0x8f3524, 0}, {40, 0xbb4f3b, 0.07}, {140, 0xe29a72, 0.14}, {350, 0xf5e3c6, 0.7}, {1200, 0xffffff, 0.9}},
     matt},
    {"ct-glass", "CT", "Glass", "A see-through skin or casing around the dense parts.", hounsfield,
     {{-700, 0x3f8fd6, 0}, {-400, 0x7cc4f2, 0.07}, {-150, 0x7cc4f2, 0}, {200, 0xe08a3c, 0}, {450, 0xf7cf8e, 0.5},
      {1200, 0xfff6e6, 0.9}}, glossy},
    {"ct-skin", "CT", "Skin", "The outer surface.", hounsfield,
     {{-600, 0xb9775a, 0}, {-350, 0xe6b294, 0.7}, {100, 0xd98b72, 0.85}, {600, 0xfff4e2, 0.9}}, matt},
    {"ct-lung", "CT", "Lung", "Lung tissue and the walls of airways.", hounsfield,
     {{-900, 0x2a5d9c, 0}, {-750, 0x5f9fd6, 0.012}, {-500, 0xf0b7ae, 0.1}, {-300, 0xffe6dc, 0}}, soft},
    {"ct-xray", "CT", "X-ray", "Everything faintly, like a radiograph.", hounsfield,
     {{-500, 0x27415e, 0}, {100, 0x6f93b8, 0.002}, {500, 0xdcebfa, 0.014}, {1500, 0xffffff, 0.06}}, glowing},

    {"mr-surface", "MR", "Surface", "The outside of the head or of an extracted brain.", signal,
     {{0.7, 0x7a4536, 0}, {1.15, 0xd8a28a, 0.45}, {1.6, 0xf2d9c6, 0.8}, {2, 0xfffaf0, 0.9}}, matt},
    {"mr-grey", "MR", "Grey", "Opaque and unlit, so that cut faces look like slices.", signal,
     {{0.4, 0x101010, 0}, {1, 0x5a5a5a, 0.35}, {2, 0xffffff, 0.8}}, glowing},
    {"mr-angio", "MR", "Angio", "The brightest voxels: flowing blood or contrast.", signal,
     {{1.45, 0x7d0f12, 0}, {1.8, 0xe0452c, 0.25}, {2.2, 0xffe2b0, 0.85}}, glossy},
    {"mr-edges", "MR", "Edges", "Boundaries between tissues, with even regions clear.", signal,
     {{0.5, 0x2c5fa8, 0}, {1.1, 0x74c0e8, 0.02}, {1.6, 0xffe9c4, 0.07}, {2, 0xffffff, 0.2}}, soft, {}, true},

    {"fluorescence", "Microscopy", "Green", "A glowing green stain on a dark field.", signal,
     {{0.5, 0x04330f, 0}, {1.1, 0x1fc94a, 0.035}, {1.7, 0x9cf58a, 0.14}, {2.1, 0xf4ffe8, 0.4}}, glowing},
    {"nuclei", "Microscopy", "Nuclei", "Stained bodies as lit, solid shapes.", signal,
     {{0.85, 0x1f3fa8, 0}, {1.2, 0x4f9bf5, 0.35}, {2, 0xe6f6ff, 0.85}}, glossy},
    {"spots", "Microscopy", "Spots", "Bright puncta inside a faint cell.", signal,
     {{0.6, 0x2c0f4d, 0}, {1.3, 0x8a2fa8, 0.012}, {1.8, 0xff6ad0, 0.2}, {2.2, 0xfff2c2, 0.85}}, glowing},

    {"density-map", "EM", "Density", "A contoured electron-density or cryo-EM map.", signal,
     {{1.25, 0x2b8f96, 0}, {1.35, 0x58c7c0, 0.8}, {2, 0xfbe7a1, 0.95}}, glossy},
    {"em-contours", "EM", "Contours", "A see-through envelope around the strongest density.", signal,
     {{0.9, 0x3f8fd6, 0}, {1.05, 0x7cc4f2, 0.06}, {1.2, 0x7cc4f2, 0}, {1.5, 0xf0a040, 0}, {1.6, 0xffd27a, 0.85}}, glossy},
    {"em-dark", "EM", "Dark", "What is dark, such as protein in a tomogram or a stained membrane.", dark_signal,
     {{1, 0x6e5a3c, 0}, {1.35, 0xcfb27c, 0.12}, {2, 0xfff6dc, 0.8}}, matt},
    {"em-block", "EM", "Block", "Opaque and unlit, so that each face looks like a micrograph.", range,
     {{0, 0x000000, 0.95}, {1, 0xffffff, 0.95}}, glowing},

    {"part-solid", "Industrial", "Solid", "The part's surface, half way between air and material.", material,
     {{0.42, 0x6c7b90, 0}, {0.55, 0xaab8c9, 0.9}, {1, 0xd5dde6, 0.95}, {2, 0xffe9c2, 0.95}}, glossy},
    {"part-pores", "Industrial", "Pores", "Pores and cracks in red, inside clear material. Crop to leave out the outer skin.",
     material,
     {{0.14, 0xff2a14, 0}, {0.22, 0xff3c1e, 0.5}, {0.36, 0xff7a3c, 0.1}, {0.5, 0x9fc4e8, 0.02}, {0.68, 0x9fc4e8, 0}},
     soft, {}, false, true},
    {"part-voids", "Industrial", "Voids", "All air as a solid, like a cast of the pore space. Crop to the inside first.",
     material, {{0, 0x2f8fe0, 0.9}, {0.42, 0x8fd0ff, 0.8}, {0.55, 0x8fd0ff, 0}}, glossy},
    {"part-inclusions", "Industrial", "Inclusions", "Denser grains, fibres and inserts inside a faint part.", material,
     {{0.4, 0x7c9cc0, 0}, {0.55, 0x9fbcdc, 0.03}, {0.8, 0x9fbcdc, 0.002}, {1.3, 0xe09a3c, 0.002}, {1.55, 0xffc65a, 0.7},
      {2, 0xfff4d8, 0.9}}, glossy},
    {"part-xray", "Industrial", "X-ray", "Everything faintly, like a radiograph.", material,
     {{0.25, 0x27415e, 0}, {1, 0xa9c8e8, 0.008}, {2, 0xffffff, 0.05}}, glowing},

    {"fire", "Simulation", "Fire", "Glows more as the value rises.", range,
     {{0.02, 0, 0}, {0.3, 0, 0.012}, {0.65, 0, 0.07}, {1, 0, 0.35}}, glowing, "inferno"},
    {"shells", "Simulation", "Shells", "Four nested contours.", range,
     {{0.11, 0, 0}, {0.15, 0, 0.07}, {0.19, 0, 0}, {0.36, 0, 0}, {0.4, 0, 0.16}, {0.44, 0, 0}, {0.61, 0, 0},
      {0.65, 0, 0.3}, {0.69, 0, 0}, {0.86, 0, 0}, {0.9, 0, 0.8}}, soft, "viridis"},
    {"signed", "Simulation", "Signed", "Low in blue and high in red, clear in between.", symmetric,
     {{-1, 0, 0.6}, {-0.45, 0, 0.08}, {-0.15, 0, 0}, {0.15, 0, 0}, {0.45, 0, 0.08}, {1, 0, 0.6}}, soft, "cool-warm"},
    {"smoke", "Simulation", "Smoke", "A pale cloud that thickens with the value.", range,
     {{0.03, 0x55657d, 0}, {0.4, 0xb9c6d9, 0.04}, {1, 0xffffff, 0.25}}, soft},

    {"map-both", "Statistics", "Both signs", "Increases from red to yellow, and decreases from blue to cyan.", symmetric,
     {{-1, 0xc8f7ff, 0.8}, {-0.5, 0x3fb4f5, 0.3}, {-0.28, 0x2f66e8, 0.1}, {-0.2, 0x2340b8, 0}, {0.2, 0xb3201c, 0},
      {0.28, 0xe03c22, 0.1}, {0.5, 0xfb9b2a, 0.3}, {1, 0xfff3a0, 0.8}}, soft},
    {"map-clusters", "Statistics", "Clusters", "The strongest increases and decreases, as solid shapes.", symmetric,
     {{-1, 0xc8f7ff, 0.95}, {-0.45, 0x2f66e8, 0.9}, {-0.4, 0x2340b8, 0}, {0.4, 0xe03c22, 0}, {0.45, 0xf2652a, 0.9},
      {1, 0xfff3a0, 0.95}}, glossy},
    {"map-uptake", "Statistics", "Uptake", "Hot spots glow inside a faint body.", range,
     {{0.02, 0, 0}, {0.15, 0, 0.006}, {0.5, 0, 0.08}, {1, 0, 0.6}}, glowing, "magma"},
  };
  // clang-format on
  return table;
}

}  // namespace pitchlight
