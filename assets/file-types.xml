<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-nifti">
    <comment>NIfTI volume</comment>
    <icon name="pitchlight"/>
    <magic><match type="string" offset="344" value="n+1\0"/></magic>
    <glob pattern="*.nii"/>
    <glob pattern="*.nii.gz"/>
    <glob pattern="*.nii.bz2"/>
  </mime-type>
  <mime-type type="application/x-nrrd">
    <comment>NRRD volume</comment>
    <icon name="pitchlight"/>
    <magic><match type="string" offset="0" value="NRRD000"/></magic>
    <glob pattern="*.nrrd"/>
    <glob pattern="*.nhdr"/>
  </mime-type>
  <mime-type type="application/x-metaimage">
    <comment>MetaImage volume</comment>
    <icon name="pitchlight"/>
    <glob pattern="*.mha"/>
    <glob pattern="*.mhd"/>
  </mime-type>
  <mime-type type="application/x-mrc">
    <comment>MRC or CCP4 volume</comment>
    <icon name="pitchlight"/>
    <magic><match type="string" offset="208" value="MAP "/></magic>
    <glob pattern="*.mrc"/>
    <glob pattern="*.mrc.gz"/>
    <glob pattern="*.ccp4"/>
  </mime-type>
  <mime-type type="application/x-mgh">
    <comment>FreeSurfer volume</comment>
    <icon name="pitchlight"/>
    <glob pattern="*.mgh"/>
    <glob pattern="*.mgz"/>
  </mime-type>
  <mime-type type="application/x-vtk-image">
    <comment>VTK image or rectilinear grid</comment>
    <icon name="pitchlight"/>
    <glob pattern="*.vti"/>
    <glob pattern="*.vtr"/>
  </mime-type>
  <mime-type type="application/x-ome-tiff">
    <comment>OME-TIFF stack</comment>
    <icon name="pitchlight"/>
    <sub-class-of type="image/tiff"/>
    <glob pattern="*.ome.tif"/>
    <glob pattern="*.ome.tiff"/>
  </mime-type>
  <mime-type type="application/x-imaris">
    <comment>Imaris image</comment>
    <icon name="pitchlight"/>
    <sub-class-of type="application/x-hdf"/>
    <glob pattern="*.ims"/>
  </mime-type>
  <mime-type type="application/x-pitchlight-scene">
    <comment>Pitchlight scene</comment>
    <icon name="pitchlight"/>
    <sub-class-of type="application/json"/>
    <glob pattern="*.scene.json"/>
  </mime-type>
  <mime-type type="application/x-pitchlight-trace">
    <comment>Pitchlight trace record</comment>
    <icon name="pitchlight"/>
    <sub-class-of type="application/json"/>
    <glob pattern="*.pltrace"/>
  </mime-type>
</mime-info>
