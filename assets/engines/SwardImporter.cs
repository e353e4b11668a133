using System;
using System.Collections.Generic;
using System.IO;
using UnityEditor;
using UnityEngine;

// Paints the scene's Terrain from a Sward export, and places its meshes as terrain trees.
// Trees keep position, yaw and scale; the tilt is in the .bytes files for renderers that can use it.
public static class SwardImporter
{
    [Serializable] class MeshEntry { public string mesh, transforms; public int count; public float draw_distance_m; }
    [Serializable] class GroundEntry { public string name, texture; public float[] tiling; }
    [Serializable] class World { public MeshEntry[] meshes; public GroundEntry[] ground; }

    [MenuItem("Assets/Import Sward World")]
    static void Import()
    {
        string index = AssetDatabase.GetAssetPath(Selection.activeObject);
        string folder = Path.GetDirectoryName(index);
        World world = JsonUtility.FromJson<World>(File.ReadAllText(index));
        Paint(Terrain.activeTerrain.terrainData, folder, world.ground);
        Plant(Terrain.activeTerrain, folder, world.meshes);
    }

    static void Paint(TerrainData data, string folder, GroundEntry[] ground)
    {
        int side = data.heightmapResolution - 1;
        var layers = new TerrainLayer[ground.Length];
        var weights = new float[side, side, ground.Length];
        var splat = new Texture2D(2, 2);
        for (int i = 0; i < ground.Length; i++)
        {
            string texture = Path.Combine(folder, ground[i].texture);
            layers[i] = new TerrainLayer { diffuseTexture = AssetDatabase.LoadAssetAtPath<Texture2D>(texture) };
            layers[i].tileSize = new Vector2(ground[i].tiling[0], ground[i].tiling[1]);
            AssetDatabase.CreateAsset(layers[i], Path.ChangeExtension(texture, "terrainlayer"));
            splat.LoadImage(File.ReadAllBytes(Path.Combine(folder, $"splat{i / 4}.png")));
            Color[] pixels = splat.GetPixels();
            for (int p = 0; p < pixels.Length; p++) weights[p / side, p % side, i] = pixels[p][i % 4];
        }
        data.alphamapResolution = side;
        data.terrainLayers = layers;
        if (ground.Length > 0) data.SetAlphamaps(0, 0, weights);
    }

    static void Plant(Terrain terrain, string folder, MeshEntry[] meshes)
    {
        TerrainData data = terrain.terrainData;
        var prototypes = new List<TreePrototype>();
        var trees = new List<TreeInstance>();
        // A Terrain has one distance for all its trees, so it takes the longest.
        float distance = 0;
        foreach (MeshEntry entry in meshes)
        {
            if (entry.count > 0) distance = Mathf.Max(distance, entry.draw_distance_m > 0 ? entry.draw_distance_m : data.size.magnitude);
            using var file = new BinaryReader(File.OpenRead(Path.Combine(folder, entry.transforms)));
            Vector3 ReadVector() => new Vector3(file.ReadSingle(), file.ReadSingle(), file.ReadSingle());
            for (int i = 0; i < entry.count; i++)
            {
                Vector3 at = ReadVector() - terrain.transform.position, axis = ReadVector();
                var turn = new Quaternion(axis.x, axis.y, axis.z, file.ReadSingle());
                Vector3 scale = ReadVector();
                trees.Add(new TreeInstance {
                    prototypeIndex = prototypes.Count,
                    position = new Vector3(at.x / data.size.x, at.y / data.size.y, at.z / data.size.z),
                    rotation = turn.eulerAngles.y * Mathf.Deg2Rad,
                    widthScale = scale.x, heightScale = scale.y,
                    color = Color.white, lightmapColor = Color.white,
                });
            }
            prototypes.Add(new TreePrototype { prefab = AssetDatabase.LoadAssetAtPath<GameObject>(Path.Combine(folder, entry.mesh)) });
        }
        terrain.treeDistance = distance;
        data.treePrototypes = prototypes.ToArray();
        data.SetTreeInstances(trees.ToArray(), false);
    }
}
