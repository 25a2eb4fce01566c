/* What a clip's first packet says that no demuxer passes on. */
#ifndef APP_VIDEO_CLIP_FIRST_PACKET_H
#define APP_VIDEO_CLIP_FIRST_PACKET_H

#include "video/clip/clip_info.h"

/* Sets first_packet and is_lossless, and gives an AVCHD clip its date as a tag. False if memory
 * runs out. */
bool clip_read_first_packet(clip_info *clip, span packet);

#endif
