#include "humanoid/words.h"

#include <string.h>

/* Words that mean something only beside others. */
#define UPPER (1U << 28)
#define LOWER (1U << 29)
#define FORE (1U << 30)
#define DIGIT (1U << 31)

#define LEG (SN_PART_THIGH | SN_PART_SHIN | SN_PART_FOOT | SN_PART_TOES)
#define ARM (SN_PART_COLLAR | SN_PART_UPPER_ARM | SN_PART_FOREARM | SN_PART_HAND)

/* In lower case. After English come Spanish, Portuguese, French, Italian, German and others. */
static const struct {
    uint32_t meaning;
    const char *words;
} groups[] = {
    {SN_NAME_LEFT, "l left lf lft lt izq izquierda izquierdo esq esquerda esquerdo gauche sx sinistra sinistro links "
                   "linke linker hidari 左 лев 왼"},
    {SN_NAME_RIGHT, "r right rt rgt der derecha derecho direita direito droit droite dx destra destro rechts rechte "
                    "rechter migi 右 прав 오른"},
    {UPPER, "up upper upr ober"},
    {LOWER, "low lower lo lwr down unter"},
    {FORE, "fore avant ante"},
    {SN_PART_HIPS, "hips pelvis cog cadera caderas quadril bassin bacino becken koshi 下半身 センター 骨盆 таз 골반"},
    {SN_PART_HIPS | SN_PART_THIGH, "hip hanche anca hüfte huefte"},
    {SN_PART_HIPS | SN_PART_SPINE, "waist torso body 腰"},
    {SN_PART_SPINE, "spine chest abdomen back thorax ribcage belly tummy stomach trunk columna espina pecho coluna "
                    "peito colonne torse schiena petto wirbel brust mune 上半身 脊 胸 спин позвоноч груд 척추"},
    {SN_PART_NECK, "neck cuello pescoço pescoco cou collo hals nacken kubi 首 颈 脖 шея 목"},
    {SN_PART_HEAD, "head skull cabeza cabeça cabeca tête tete testa kopf atama 頭 头 голова 머리"},
    {SN_PART_JAW, "jaw mandible mandibula mâchoire machoire mascella kiefer あご 顎 下巴 челюсть"},
    {SN_PART_EYE, "eye eyeball ojo olho oeil occhio auge 目 眼 глаз"},
    {LEG, "leg pierna perna jambe gamba bein schenkel ashi 足 腿 脚 ног 다리"},
    {SN_PART_THIGH, "thigh femur muslo coxa cuisse coscia momo 太もも 大腿 бедро 허벅지"},
    {SN_PART_SHIN, "shin calf knee tibia rodilla pantorrilla espinilla joelho canela genou mollet ginocchio polpaccio "
                   "knie wade hiza ひざ 膝 小腿 голень колен 무릎 종아리"},
    {SN_PART_FOOT, "foot ankle pie tobillo pé tornozelo pied cheville piede caviglia fuß fuss 足首 踝 стоп ступн 발"},
    {SN_PART_TOES, "toe toes ball orteil orteils zeh zehen つま先 足先 趾 脚趾 носок 발가락"},
    {SN_PART_COLLAR, "clavicle clav collar collarbone scapula clavicula clavicule clavicola 鎖骨 锁骨 ключиц"},
    {SN_PART_COLLAR | SN_PART_UPPER_ARM,
     "shoulder shldr hombro ombro épaule epaule spalla schulter kata 肩 плечо 어깨"},
    {ARM, "arm brazo braço braco bras braccio ude 腕 臂 рука 팔"},
    {SN_PART_UPPER_ARM, "humerus bicep 上腕 上臂 大臂"},
    {SN_PART_FOREARM, "elbow radius ulna codo cotovelo coude avambraccio gomito ellbogen hiji ひじ 肘 前腕 前臂 小臂 "
                      "предплеч локоть 팔꿈치"},
    {SN_PART_HAND, "hand wrist fist mano muñeca mão mao pulso main poignet polso 手首 手腕 手 кисть запяст 손 손목"},
    {SN_PART_THUMB, "thumb pulgar polegar pouce pollice daumen 親指 拇指"},
    {SN_PART_THUMB << 1, "index pointer indice indicador zeigefinger 人指 人差指 食指"},
    {SN_PART_THUMB << 2, "middle mid medio majeur mittelfinger 中指"},
    {SN_PART_THUMB << 3, "ring ringfinger anular annulaire anulare 薬指 无名指"},
    {SN_PART_THUMB << 4, "little pinky pinkie meñique mindinho auriculaire mignolo 小指"},
    {DIGIT, "finger fingers digit dedo doigt dito палец"},
    {SN_NAME_PALM, "palm metacarpal meta carpal inhand root"},
    {SN_NAME_HELPER, "twist roll helper corr corrective share bulge muscle assimp offset buffer 捩 補助"},
    {SN_NAME_CONTROL, "ik fk ctrl ctl control pole target mch org tweak vis wgt effector ＩＫ"},
    {SN_NAME_EXTRA,
     "hair tail wing skirt cloth cape coat dress sleeve scarf ribbon ear breast bust weapon sword shield "
     "gun prop slot socket attach grip armor helmet hat lid eyelid brow eyebrow lash sec heel 髪 尻尾 "
     "羽 翼 スカート 袖 ダミー 両目"},
    {SN_NAME_END, "end nub tip top site 先"},
    {SN_NAME_DEFORMS, "def deform"},
    {SN_NAME_ANIMAL, "hind paw hoof"},
    {0, "base bone joint jnt bend bip"},
};

static unsigned hash(const char *text) {
    return ((unsigned char)text[0] * 31U + (unsigned char)text[1]) & 255;
}

void sn_dictionary_make(sn_dictionary *dictionary) {
    memset(dictionary->first, 0, sizeof dictionary->first);
    uint16_t count = 1;
    for (size_t group = 0; group < sizeof groups / sizeof *groups; group++)
        for (const char *at = groups[group].words; *at && count < SN_MOST_WORDS; count++) {
            uint8_t length = 1;
            while (at[length] && at[length] != ' ')
                length++;
            dictionary->words[count].text = at;
            dictionary->words[count].length = length;
            dictionary->words[count].group = (uint8_t)group;
            dictionary->words[count].next = dictionary->first[hash(at)];
            dictionary->first[hash(at)] = count;
            at += length + (at[length] == ' ');
        }
}

/* The length of the longest word that `text` starts with, or 0. */
static int longest_word(const sn_dictionary *dictionary, const char *text, uint32_t *meaning) {
    int longest = text[0] == 'l' || text[0] == 'r';
    *meaning = !longest ? 0 : text[0] == 'l' ? SN_NAME_LEFT : SN_NAME_RIGHT;
    for (int i = dictionary->first[hash(text)]; i; i = dictionary->words[i].next) {
        const int length = dictionary->words[i].length;
        if (length > longest && strncmp(text, dictionary->words[i].text, (size_t)length) == 0) {
            longest = length;
            *meaning = groups[dictionary->words[i].group].meaning;
        }
    }
    return longest;
}

/* Latin letters count only if they are known words throughout: "lowerarm", but not "armature". */
static uint32_t words_meaning(const sn_dictionary *dictionary, const char *token) {
    uint32_t all = 0;
    while (*token) {
        uint32_t meaning = 0;
        const int length = longest_word(dictionary, token, &meaning);
        if (!length && (unsigned char)*token < 0x80)
            return 0;
        all |= meaning;
        token += length ? length : 1;
    }
    return all;
}

/* "lfoot" starts with "l", and not with "lf". */
static uint32_t token_meaning(const sn_dictionary *dictionary, const char *token) {
    const uint32_t whole = words_meaning(dictionary, token);
    const uint32_t rest = whole || (*token != 'l' && *token != 'r') ? 0 : words_meaning(dictionary, token + 1);
    return rest & (SN_PARTS | DIGIT) ? rest | (*token == 'l' ? SN_NAME_LEFT : SN_NAME_RIGHT) : whole;
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_letter(char c) {
    return is_upper(c) || is_lower(c) || (unsigned char)c >= 0x80;
}

/* Copies a run of letters in lower case, up to where camel case starts a new word. Returns what follows it. */
static const char *read_token(const char *at, char *token, size_t capacity) {
    size_t length = 0;
    for (; is_letter(*at) && length + 2 < capacity; at++) {
        if (length && is_upper(*at) && (!is_upper(at[-1]) || is_lower(at[1])))
            break;
        const unsigned char next = (unsigned char)at[1];
        if ((unsigned char)*at == 0xD0 && next >= 0x90 && next <= 0xAF) { /* a Cyrillic capital */
            token[length++] = (char)(next < 0xA0 ? 0xD0 : 0xD1);
            token[length++] = (char)(next < 0xA0 ? next + 0x20 : next - 0x20);
            at++;
        } else {
            token[length++] = (char)(is_upper(*at) ? *at + ('a' - 'A') : *at);
        }
    }
    token[length] = '\0';
    return at;
}

/* Narrows a limb's parts to what the other words allow. */
static uint32_t limb_parts(uint32_t all, uint32_t limb, uint32_t upper, uint32_t lower) {
    return all & UPPER ? upper : all & (LOWER | FORE) ? lower : limb;
}

static uint32_t combine(uint32_t all, uint32_t specific) {
    uint32_t parts = specific;
    if ((all & SN_PART_FINGERS || all & DIGIT) && !(all & (LEG | SN_PART_SPINE)))
        parts = all & SN_PART_FINGERS ? all & SN_PART_FINGERS : SN_PART_FINGERS;
    else if (!parts && (all & LEG) == LEG)
        parts = limb_parts(all, LEG, SN_PART_THIGH, SN_PART_SHIN);
    else if (!parts && (all & ARM) == ARM)
        parts = limb_parts(all, ARM, SN_PART_UPPER_ARM, SN_PART_FOREARM);
    if ((parts & SN_PART_TOES && parts != LEG) || (parts == SN_PART_FOOT && all & (SN_PART_FINGERS | DIGIT)))
        parts = SN_PART_TOES;
    if (parts == SN_PART_JAW && all & UPPER)
        parts = 0;
    return parts | (all & ~(SN_PARTS | UPPER | LOWER | FORE | DIGIT));
}

uint32_t sn_name_meaning(const sn_dictionary *dictionary, const char *name) {
    enum {
        LONGEST_NAME = 160
    };
    uint32_t all = 0, specific = 0;
    for (const char *at = name; *at && at - name < LONGEST_NAME;) {
        if (!is_letter(*at)) {
            if (*at == ':' || *at == '|') /* what came before was a namespace */
                all = specific = 0;
            at++;
            continue;
        }
        char token[48];
        at = read_token(at, token, sizeof token);
        const uint32_t meaning = token_meaning(dictionary, token);
        all |= meaning;
        if ((meaning & LEG) != LEG && (meaning & ARM) != ARM)
            specific |= meaning & SN_PARTS & ~(uint32_t)SN_PART_FINGERS;
    }
    return combine(all, specific);
}
