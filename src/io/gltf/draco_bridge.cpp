#include "io/gltf/draco_bridge.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <cstdio>
#include <cstring>

struct sn_draco {
    draco::Mesh mesh;
};

namespace {

sinew_status fail(sinew_error *error, sinew_status status, const char *message) {
    error->status = status;
    std::snprintf(error->message, sizeof error->message, "%s", message);
    return status;
}

sinew_status damaged(sinew_error *error) {
    return fail(error, SINEW_ERROR_DATA, "the Draco data is damaged");
}

template <typename Work> sinew_status on_buffer(const void *bytes, size_t size, sinew_error *error, Work work) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(static_cast<const char *>(bytes), size);
        return work(&buffer);
    } catch (const std::bad_alloc &) {
        return fail(error, SINEW_ERROR_MEMORY, "out of memory while decoding Draco data");
    } catch (...) {
        return damaged(error);
    }
}

bool read_counts(draco::DecoderBuffer *buffer, const draco::DracoHeader &header, sn_draco_counts *counts) {
    draco::GeometryMetadata metadata;
    if ((header.flags & METADATA_FLAG_MASK) && !draco::MetadataDecoder().DecodeGeometryMetadata(buffer, &metadata))
        return false;
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING)
        return draco::DecodeVarint(&counts->faces, buffer) && draco::DecodeVarint(&counts->points, buffer);
    uint8_t traversal = 0;
    return buffer->Decode(&traversal) && draco::DecodeVarint(&counts->points, buffer) &&
           draco::DecodeVarint(&counts->faces, buffer);
}

} // namespace

sinew_status sn_draco_measure(const void *bytes, size_t size, sn_draco_counts *counts, sinew_error *error) {
    return on_buffer(bytes, size, error, [&](draco::DecoderBuffer *buffer) {
        draco::DracoHeader header{};
        if (!draco::PointCloudDecoder::DecodeHeader(buffer, &header).ok())
            return damaged(error);
        if (header.version_major != 2 || header.version_minor != 2 || header.encoder_type != draco::TRIANGULAR_MESH)
            return fail(error, SINEW_ERROR_UNSUPPORTED, "the Draco data is not a mesh in bitstream version 2.2");
        return read_counts(buffer, header, counts) ? SINEW_OK : damaged(error);
    });
}

sinew_status sn_draco_decode(const void *bytes, size_t size, sn_draco **mesh, sn_draco_counts *counts,
                             sinew_error *error) {
    return on_buffer(bytes, size, error, [&](draco::DecoderBuffer *buffer) {
        std::unique_ptr<sn_draco> decoded(new sn_draco);
        if (!draco::Decoder().DecodeBufferToGeometry(buffer, &decoded->mesh).ok())
            return damaged(error);
        *counts = {decoded->mesh.num_points(), decoded->mesh.num_faces()};
        *mesh = decoded.release();
        return SINEW_OK;
    });
}

void sn_draco_free(sn_draco *mesh) {
    delete mesh;
}

sn_draco_format sn_draco_attribute_format(const sn_draco *mesh, uint32_t id) {
    const draco::PointAttribute *attribute = mesh->mesh.GetAttributeByUniqueId(id);
    if (!attribute)
        return {0, 0};
    /* Both number the integer types in the same order. */
    const draco::DataType type = attribute->data_type();
    const bool integer = type >= draco::DT_INT8 && type <= draco::DT_UINT32;
    const unsigned component = integer ? 5120U + type - draco::DT_INT8 : type == draco::DT_FLOAT32 ? 5126U : 0U;
    return {component, static_cast<unsigned>(attribute->num_components())};
}

bool sn_draco_copy_attribute(const sn_draco *mesh, uint32_t id, size_t element_size, unsigned char *out) {
    const draco::PointAttribute *attribute = mesh->mesh.GetAttributeByUniqueId(id);
    const uint32_t points = mesh->mesh.num_points();
    if (!attribute->buffer() || (!attribute->is_mapping_identity() && attribute->indices_map_size() < points))
        return false;
    for (uint32_t i = 0; i < points; i++) {
        const int64_t at = attribute->GetBytePos(attribute->mapped_index(draco::PointIndex(i)));
        if (at < 0 || static_cast<uint64_t>(at) + element_size > attribute->buffer()->data_size())
            return false;
        std::memcpy(out + i * element_size, attribute->buffer()->data() + at, element_size);
    }
    return true;
}

void sn_draco_copy_faces(const sn_draco *mesh, uint32_t *out) {
    for (uint32_t i = 0; i < mesh->mesh.num_faces(); i++)
        for (const draco::PointIndex &corner : mesh->mesh.face(draco::FaceIndex(i)))
            *out++ = corner.value();
}
