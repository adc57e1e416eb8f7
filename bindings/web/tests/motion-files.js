// Small BVH and FBX files, as text.

/** Hips at 100 cm with a chest and a head above. In its one second they travel 2 m in X, and the chest bends. */
export const walkBvh = `HIERARCHY
ROOT Hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Chest
  {
    OFFSET 0 30 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    JOINT Head
    {
      OFFSET 0 40 0
      CHANNELS 3 Zrotation Xrotation Yrotation
      End Site
      {
        OFFSET 0 20 0
      }
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.5
0 100 0 0 0 0 0 0 0 0 0 0
100 100 0 0 0 0 90 0 0 0 0 0
200 100 0 0 0 0 0 0 0 0 0 0
`;

/** One red pixel. */
export const redPng = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC',
  'base64',
);

const SECOND = 46186158000;

/** A square of a metre with a texture, which a clip called `mixamo.com` moves by some centimetres in X in a second. */
export const cardFbx = (travel = 200, texture = 'red.png') => `; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
GlobalSettings: {
  Properties70: {
    P: "UpAxis", "int", "Integer", "",1
    P: "UnitScaleFactor", "double", "Number", "",1
  }
}
Objects: {
  Model: 1, "Model::Card", "Mesh" {
  }
  Geometry: 2, "Geometry::", "Mesh" {
    Vertices: *12 {
      a: 0,0,0,100,0,0,100,100,0,0,100,0
    }
    PolygonVertexIndex: *4 {
      a: 0,1,2,-4
    }
    LayerElementUV: 0 {
      MappingInformationType: "ByPolygonVertex"
      ReferenceInformationType: "Direct"
      UV: *8 {
        a: 0,0,1,0,1,1,0,1
      }
    }
  }
  Material: 3, "Material::Paint", "" {
    Properties70: {
      P: "DiffuseColor", "Color", "", "A",1,1,1
    }
  }
  Texture: 4, "Texture::Paint", "" {
    RelativeFilename: "${texture}"
  }
  AnimationStack: 5, "AnimStack::mixamo.com", "" {
    Properties70: {
      P: "LocalStop", "KTime", "Time", "",${SECOND}
    }
  }
  AnimationLayer: 6, "AnimLayer::Base", "" {
  }
  AnimationCurveNode: 7, "AnimCurveNode::T", "" {
  }
  AnimationCurve: 8, "AnimCurve::", "" {
    KeyTime: *2 {
      a: 0,${SECOND}
    }
    KeyValueFloat: *2 {
      a: 0,${travel}
    }
    KeyAttrFlags: *1 {
      a: 4
    }
    KeyAttrDataFloat: *4 {
      a: 0,0,0,0
    }
    KeyAttrRefCount: *1 {
      a: 2
    }
  }
}
Connections: {
  C: "OO",1,0
  C: "OO",2,1
  C: "OO",3,1
  C: "OP",4,3, "DiffuseColor"
  C: "OO",6,5
  C: "OO",7,6
  C: "OP",7,1, "Lcl Translation"
  C: "OP",8,7, "d|X"
}
`;
